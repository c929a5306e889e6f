import { importFile } from '../imports/importing.ts';

export async function exported(person, id) {
  const { canvas } = await person.query('query ($id: ID!) { canvas(id: $id) { jsonCanvas } }', {
    id,
  });
  return JSON.parse(canvas.jsonCanvas);
}

/** Imports a file, and gives the import with what its canvas exports. */
export async function roundTrip(person, body) {
  const job = await importFile(person, 'Plan.canvas', body);
  return { ...job, json: job.createdIds[0] && (await exported(person, job.createdIds[0])) };
}

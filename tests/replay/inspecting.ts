import { eventually } from '#libs/testing';

export const PRICES = { inputUsd: 10, cachedUsd: 1, outputUsd: 20 };

const REPLAY = `id status problem model passed checks { kind passed tool }
  divergence { round call tool stopped } usage { inputTokens outputTokens costUsd }`;

export async function read(person, field, id, selection) {
  return (await person.query(`query ($id: ID!) { it: ${field}(id: $id) { ${selection} } }`, { id }))
    .it;
}

export async function roundOf(person, id, number, selection) {
  return (await read(person, 'runRecord', id, `round(number: ${number}) { ${selection} }`)).round;
}

/** The rebuilt body of each of a run's or a replay's Rounds. */
export async function bodiesOf(person, id) {
  const { rounds } = await read(person, 'runRecord', id, 'rounds { number }');
  return Promise.all(
    rounds.map(
      async ({ number }) => (await roundOf(person, id, number, 'requestBody')).requestBody,
    ),
  );
}

export async function endedReplay(person, id) {
  await eventually(async () =>
    expect(['DONE', 'FAILED', 'CANCELLED']).toContain(
      (await read(person, 'replay', id, 'status')).status,
    ),
  );
  return read(person, 'replay', id, REPLAY);
}

export async function replay(person, input) {
  return endedReplay(person, (await person.mutate('startReplay', input)).id);
}

export async function callsOf(person, id) {
  const selection = 'rounds { calls { tool outcome output source proposed } }';
  return (await read(person, 'runRecord', id, selection)).rounds.flatMap(({ calls }) => calls);
}

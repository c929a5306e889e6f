import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;

export async function untilIndexed(owner): Promise<void> {
  while ((await owner.query('{ searchBacklog }')).searchBacklog > 0) await sleep(POLL_MS);
}

/** Imports a plain conversation file, and gives the conversations' ids. */
export async function importChats(owner, conversations): Promise<string[]> {
  const body = JSON.stringify({ conversations });
  const file = await (await owner.fetch('/files?name=chats.json', { method: 'POST', body })).json();
  const { startImport } = await owner.query(
    `mutation { startImport(fileId: "${file.id}") { id } }`,
  );
  for (;;) {
    const found = await owner.read('import', startImport.id, 'status problem createdIds');
    if (found.status === 'DONE') return found.createdIds;
    if (found.status !== 'RUNNING') throw new Error(found.problem);
    await sleep(POLL_MS);
  }
}

export async function search(owner, variables, selection = 'kind id title passage') {
  const query = `query ($query: String!, $conversationId: ID) {
    search(query: $query, first: 10, conversationId: $conversationId) { ${selection} } }`;
  return (await owner.query(query, variables)).search;
}

/** The same numbers from 0 to 1 for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

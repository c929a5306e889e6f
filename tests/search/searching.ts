import { eventually, startStack, withClient } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as agentLoop } from '../../services/agent-loop/src/index.ts';
import { service as memory } from '../../services/memory/src/index.ts';
import { service as tools } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { importFile } from '../imports/importing.ts';

export { memory };

export function startSearch() {
  const services = [gateway, workspace, agentLoop, tools, memory];
  return startStack(services, { ROOKERY_ALLOW_HOSTS: '127.0.0.1' });
}

export function indexed(person) {
  return eventually(async () => {
    const { searchBacklog } = await person.query('{ searchBacklog }');
    if (searchBacklog > 0) throw new Error(`Search is ${searchBacklog} changes behind.`);
  }, 600_000);
}

export async function find(person, query, filters = {}, selection = 'kind id title passage') {
  const { search } = await person.query(
    `query ($query: String!, $first: Int, $kinds: [SearchKind!], $conversationId: ID, $projectId: ID, $since: Date) {
      search(query: $query, first: $first, kinds: $kinds, conversationId: $conversationId,
        projectId: $projectId, since: $since) { ${selection} } }`,
    { query, ...filters },
  );
  return search;
}

export async function importChats(person, conversations) {
  const done = await importFile(person, 'chats.json', JSON.stringify({ conversations }));
  if (done.status !== 'DONE') throw new Error(done.problem);
  return done.createdIds;
}

/** Runs `work` while nothing can be added to, or taken from, the team's index. */
export function withIndexFrozen(stack, teamId, work) {
  return withClient(stack.env.DATABASE_URL, async (client) => {
    await client.query('BEGIN');
    await client.query('SELECT FROM memory.search_teams WHERE team_id = $1 FOR UPDATE', [teamId]);
    return work();
  });
}

export const addNote = async (person, title, markdown, more = {}) =>
  (await person.mutate('createNote', { title, markdown, ...more })).id;

import { say } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { service as memory } from '../../services/memory/src/index.ts';
import { Chat, startRunStack } from '../runs/studio.ts';

export { memory };

export async function startMemoryStack(env = {}) {
  const stack = await startRunStack({ ROOKERY_LEASE_MS: '2000', ...env });
  await stack.start(memory);
  return stack;
}

const MEMORY = `id scope content kind scene confidence state pinned
  history { content cause message { id } conversation { id } run { id } }`;

export async function memoriesOf(person, filter = '') {
  const query = `{ memories${filter && `(${filter})`} { nodes { ${MEMORY} } } }`;
  return (await person.query(query)).memories.nodes;
}

export const contentsOf = async (person, filter?) =>
  (await memoriesOf(person, filter)).map(({ content }) => content);

export const remember = (person, content, more = {}) =>
  person.mutate('createMemory', { content, ...more }, MEMORY);

export const forget = (person, id) =>
  person.query('mutation ($id: ID!) { forgetMemory(id: $id) }', { id });

export async function groupChat(person, ...others) {
  const input = { title: 'Group', userIds: others.map(({ id }) => id) };
  return new Chat(person, (await person.mutate('createConversation', input)).id);
}

/** A model's reply to a request to reflect. */
export const propose = (...changes) =>
  say(JSON.stringify({ changes: changes.map((change) => ({ confidence: 0.9, ...change })) }));

/** Resolves once memory is owed nothing about the person's team's runs. */
export function reflected(stack, { teamId }) {
  const owed = 'SELECT id FROM agent_loop.runs WHERE team_id = $1 AND reflect_at IS NOT NULL';
  return eventually(async () => expect(await stack.sql(owed, [teamId])).toEqual([]));
}

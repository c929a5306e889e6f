import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { graphqlClient } from '../graphql-client.ts';
import { PLAN_REQUEST } from './script.ts';

const DAY_MS = 86_400_000;

type SampleCard = { title: string; description?: string; dueInDays?: number };

/** Each board's columns, left to right. */
const BOARDS: Record<string, Record<string, SampleCard[]>> = {
  'Website redesign': {
    'To do': [
      {
        title: 'Rewrite the pricing page',
        description: 'Three plans, one table, no footnotes.',
        dueInDays: 9,
      },
      { title: 'Check colour contrast in the dark theme' },
      { title: 'Translate the home page into Chinese', dueInDays: 14 },
    ],
    Doing: [
      {
        title: 'Build the new navigation',
        description: '- Works by keyboard\n- Fits a phone',
        dueInDays: 3,
      },
      { title: 'Choose photographs for the team page' },
    ],
    Done: [{ title: 'Interview five customers' }, { title: 'Agree on the site map' }],
  },
  'Product launch': { 'To do': [], Doing: [], Done: [] },
};

const withId = z.object({ id: z.string() });
const withToken = z.object({ token: z.string() });

/** Calls mutations of the form `name(input: NameInput!)`. */
function mutations(url: string, token?: string) {
  const request = graphqlClient(url, token);
  return async <T>(name: string, input: object, fields: string, shape: z.ZodType<T>) => {
    const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
    const query = `mutation ($input: ${type}!) { result: ${name}(input: $input) { ${fields} } }`;
    return (await request(z.object({ result: shape }), query, { input })).result;
  };
}

type Mutate = ReturnType<typeof mutations>;

/** Fills a new deployment through the public API, as a person would. */
export async function createSampleTeam(
  url: string,
  owner: { token: string; email: string; password: string },
): Promise<void> {
  const anonymous = mutations(url);
  const team = { ...owner, name: 'Visitor', teamName: 'Sample team' };
  const mutate = mutations(url, (await anonymous('setUp', team, 'token', withToken)).token);
  for (const name of ['Designer', 'Engineer']) {
    const email = `${name.toLowerCase()}@example.com`;
    const { token } = await mutate('createInvite', { email }, 'token', withToken);
    await anonymous('acceptInvite', { token, name, password: randomUUID() }, 'token', withToken);
  }
  let lastProjectId;
  for (const [name, board] of Object.entries(BOARDS)) {
    lastProjectId = await createBoard(mutate, name, board);
  }
  // The agent fills the empty board, so that there is a conversation and a trace to look at.
  const message = { text: PLAN_REQUEST, viewing: [{ type: 'PROJECT', id: lastProjectId }] };
  await mutate('sendMessage', message, 'run { id }', z.object({ run: withId }));
}

async function createBoard(mutate: Mutate, name: string, board: Record<string, SampleCard[]>) {
  const project = await mutate(
    'createProject',
    { name, columns: Object.keys(board) },
    'id columns { id name }',
    withId.extend({ columns: z.array(withId.extend({ name: z.string() })) }),
  );
  for (const column of project.columns) {
    for (const { dueInDays, ...card } of board[column.name] ?? []) {
      const dueOn =
        dueInDays && new Date(Date.now() + dueInDays * DAY_MS).toISOString().slice(0, 10);
      const input = { ...card, dueOn, projectId: project.id, columnId: column.id };
      await mutate('createCard', input, 'id', withId);
    }
  }
  return project.id;
}

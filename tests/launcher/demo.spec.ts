import { join } from 'node:path';
import { packagePath } from '#libs/runtime';
import { createDatabase, eventually, withClient } from '#libs/testing';
import { Command, projectNames, removeScratchFolders, stopCommands } from './command.ts';

const DEMO = [process.execPath, packagePath('dist/deploy/local/demo.js')];

afterEach(stopCommands);
afterAll(removeScratchFolders);

function signIn(demo) {
  const [, email, password] = /sign in as\s+(\S+)\s+(\S+)/.exec(demo.output);
  return demo.signIn({ email, password });
}

async function ask(visitor, text) {
  const { run } = await visitor.mutate('sendMessage', { text }, 'run { id }');
  return eventually(async () => {
    const now = await visitor.query('query ($id: ID!) { run(id: $id) { status answer } }', run);
    expect(now.run.status).toBe('DONE');
    return now.run.answer;
  });
}

async function cardCounts(visitor) {
  const { projects } = await visitor.query('{ projects { nodes { name cards { totalCount } } } }');
  return Object.fromEntries(projects.nodes.map(({ name, cards }) => [name, cards.totalCount]));
}

it('opens a sample team whose scripted agent does real work, apart from real data', async () => {
  const DATABASE_URL = await createDatabase();
  const demo = await Command.start(DEMO, { DATABASE_URL, LLM_PROVIDER: 'openai' });
  const visitor = await signIn(demo);

  await eventually(async () =>
    expect(await cardCounts(visitor)).toMatchObject({ 'Product launch': 5 }),
  );
  expect(await ask(visitor, 'Hello')).toContain('scripted');
  expect(await ask(visitor, '用五张卡片规划发布')).toContain('五张卡片已在看板上');
  expect(await cardCounts(visitor)).toMatchObject({ 发布计划: 5 });
  expect(demo.output).toContain(join(demo.env.ROOKERY_DATA, 'demo'));
  const tables = await withClient(DATABASE_URL, (client) =>
    client.query('TABLE pg_stat_user_tables'),
  );
  expect(tables.rows).toEqual([]);

  const names = await projectNames(visitor);
  await demo.stop();
  const again = await Command.start(DEMO, { ROOKERY_DATA: demo.env.ROOKERY_DATA });
  expect(await projectNames(await signIn(again))).toEqual(names);
}, 180_000);

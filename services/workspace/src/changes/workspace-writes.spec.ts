import { randomUUID } from 'node:crypto';
import {
  changesOf,
  closeRun,
  createCard,
  createProject,
  getCards,
  listCards,
  updateCard,
} from '#libs/contracts';
import { eventually, startStack, withClient } from '#libs/testing';
import { service } from '../index.ts';

const topic = changesOf('workspace');
let stack;
let actor;
let projectId;

const call = (op, input, { key, ...more } = {}) =>
  stack.bus.call(op, input, { actor: { ...actor, ...more }, key });
const add = (title, options?) => call(createCard, { projectId, title }, options);
const newRun = () => ({ id: randomUUID(), fence: 2, rootCauseId: randomUUID(), toolCallId: '1.0' });
const logOf = (id) =>
  stack.sql('SELECT * FROM workspace.changes WHERE entity_id = $1 ORDER BY seq', [id]);

async function titles() {
  const [{ nodes }] = await call(listCards, { projectIds: [projectId] });
  return nodes.map((card) => card.title);
}

async function idsInStream() {
  const { streams } = await stack.bus.streams.manager();
  const { state } = await streams.info(topic.stream);
  const ids = [];
  for (let seq = 1; seq <= state.last_seq; seq++) {
    const { changes } = (await streams.getMessage(topic.stream, { seq })).json();
    ids.push(...changes.map((change) => change.entityId));
  }
  return ids;
}

const allPublished = () =>
  eventually(async () =>
    expect(await stack.sql('SELECT id FROM workspace.changes WHERE published_at IS NULL')).toEqual(
      [],
    ),
  );

const waitingForLocks = (count) =>
  eventually(async () =>
    expect(
      await stack.sql(`SELECT pid FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'`),
    ).toHaveLength(count),
  );

beforeAll(async () => {
  stack = await startStack([service], { ROOKERY_LOG_LEVEL: 'silent' });
});
afterAll(() => stack.stop());

beforeEach(async () => {
  actor = { teamId: randomUUID(), userId: randomUUID(), role: 'MEMBER', channel: 'api' };
  await stack.sql(
    `WITH team AS (INSERT INTO workspace.teams (id, name) VALUES ($1, 'Studio')),
     person AS (INSERT INTO workspace.users (id, email, name, password_hash) VALUES ($2, $3, 'Member', ''))
     INSERT INTO workspace.memberships (team_id, user_id, role) VALUES ($1, $2, 'MEMBER')`,
    [actor.teamId, actor.userId, `${actor.userId}@example.com`],
  );
  ({ id: projectId } = await call(createProject, { name: 'Launch' }));
});

describe('a key', () => {
  it('writes once when it is sent several times at once', async () => {
    const cards = await Promise.all([1, 2, 3, 4].map(() => add('One', { key: 'k' })));
    expect(cards).toEqual([cards[0], cards[0], cards[0], cards[0]]);
    expect(await titles()).toEqual(['One']);
    expect(await logOf(cards[0].id)).toHaveLength(1);
  });

  it('is refused with other input', async () => {
    await add('One', { key: 'k' });
    await expect(add('Two', { key: 'k' })).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await titles()).toEqual(['One']);
  });

  it('does not overwrite a later edit when it is repeated', async () => {
    const { id } = await add('One');
    const first = await call(updateCard, { id, title: 'Two' }, { key: 'k' });
    await call(updateCard, { id, title: 'Three' });
    expect(await call(updateCard, { id, title: 'Two' }, { key: 'k' })).toEqual(first);
    expect(await titles()).toEqual(['Three']);
  });
});

it('loses only the write whose connection breaks', async () => {
  await withClient(stack.env.DATABASE_URL, async (client) => {
    await client.query('BEGIN');
    await client.query('SELECT FROM workspace.projects WHERE id = $1 FOR UPDATE', [projectId]);
    const broken = add('One', { key: 'k' }).catch((error) => error.code);
    await waitingForLocks(1);
    await stack.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`);
    expect(await broken).toBe('UNAVAILABLE');
  });
  await add('One', { key: 'k' });
  expect(await titles()).toEqual(['One']);
});

describe('the change log', () => {
  it('holds who changed which fields from what to what, and nothing for no change', async () => {
    const [run, agentId] = [newRun(), randomUUID()];
    const { id } = await add('One');
    const changed = await call(
      updateCard,
      { id, title: 'One', dueOn: '2027-03-01' },
      { run, agentId },
    );
    expect(await call(updateCard, { id, title: 'One', dueOn: '2027-03-01' })).toEqual(changed);
    expect(await call(getCards, { ids: [id] })).toEqual([changed]);

    const [made, updated, ...rest] = await logOf(id);
    expect(made).toMatchObject({ version: 1, fields: { title: { before: null, after: 'One' } } });
    expect(updated).toMatchObject({
      action: 'UPDATED',
      version: 2,
      user_id: actor.userId,
      agent_id: agentId,
      run_id: run.id,
      root_cause_id: run.rootCauseId,
      tool_call_id: '1.0',
    });
    expect(updated.fields).toEqual({ dueOn: { before: null, after: '2027-03-01' } });
    expect(rest).toEqual([]);
  });

  it('is published after a crash between the commit and publishing', async () => {
    const { id } = await add('One');
    await allPublished();
    await stack.stopService(service);
    const entityId = randomUUID();
    await stack.sql(
      'UPDATE workspace.changes SET published_at = NULL, entity_id = $2 WHERE entity_id = $1',
      [id, entityId],
    );
    await stack.start(service);
    await eventually(async () => expect(await idsInStream()).toContain(entityId));
  });

  it('refills a stream that was deleted', async () => {
    const { id } = await add('One');
    await allPublished();
    await (await stack.bus.streams.manager()).streams.delete(topic.stream);
    await eventually(async () => expect(await idsInStream()).toContain(id));
  });
});

describe('a run', () => {
  it('writes nothing once closed, but still gets its receipts', async () => {
    const run = newRun();
    const card = await add('One', { run, key: 'first' });
    await call(closeRun, { runId: run.id });
    await expect(add('Two', { run, key: 'second' })).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await add('One', { run, key: 'first' })).toEqual(card);
    expect(await titles()).toEqual(['One']);
  });

  it('can be closed before its first write, and not by another team', async () => {
    const run = newRun();
    await call(closeRun, { runId: run.id }, { teamId: randomUUID() });
    await add('One', { run });
    const unused = newRun();
    await call(closeRun, { runId: unused.id });
    await expect(add('Two', { run: unused })).rejects.toMatchObject({ code: 'CONFLICT' });
  });

  it('refuses a worker with a lower fence', async () => {
    const run = newRun();
    await add('One', { run });
    await add('Two', { run: { ...run, fence: 3 } });
    await expect(add('Late', { run })).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(await titles()).toEqual(['One', 'Two']);
  });

  it('is closed only after the write that is under way', async () => {
    const run = newRun();
    await withClient(stack.env.DATABASE_URL, async (client) => {
      await client.query('BEGIN');
      await client.query('SELECT FROM workspace.projects WHERE id = $1 FOR UPDATE', [projectId]);
      const writing = add('One', { run });
      await waitingForLocks(1);
      const closing = call(closeRun, { runId: run.id });
      await waitingForLocks(2);
      await client.query('COMMIT');
      await closing;
      expect(await titles()).toEqual(['One']);
      await writing;
    });
  });

  it("acts with its person's present rights", async () => {
    const run = newRun();
    const { id } = await add('One', { run });
    const where = [actor.userId];
    await stack.sql(`UPDATE workspace.memberships SET role = 'VIEWER' WHERE user_id = $1`, where);
    await expect(add('Two', { run })).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(await titles()).toEqual(['One']);

    await stack.sql('DELETE FROM workspace.memberships WHERE user_id = $1', where);
    await expect(add('Two', { run })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(await call(getCards, { ids: [id] }, { run })).toEqual([]);
  });
});

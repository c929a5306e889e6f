import { randomUUID } from 'node:crypto';
import {
  changesOf,
  decideApproval,
  dispatchTool,
  getApprovals,
  getProjects,
  listPendingApprovals,
  withdrawApprovals,
} from '#libs/contracts';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as tools } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { addCards, byId, expectCode, newProject } from '../boards/board.ts';

let stack;
let asker;
let listener;
let outsider;
let projectId;
let agent;
let key;

const deletion = (options = {}, id = projectId) =>
  asker.call(
    dispatchTool,
    { name: 'project_delete', input: { id } },
    { actor: agent, key, ...options },
  );
const ask = async () => (await deletion()).approvalId;
const decide = (person, id, approve, reason?) =>
  person.mutate('decideApproval', { id, approve, reason }, 'status reason');
const pendingFor = (person) => person.call(listPendingApprovals, { runIds: [agent.run.id] });
const exists = async () => (await asker.call(getProjects, { ids: [projectId] })).length === 1;
const lapse = (id) =>
  stack.sql(`UPDATE tools.approvals SET expires_at = now() - interval '1 second' WHERE id = $1`, [
    id,
  ]);

beforeAll(async () => {
  stack = await startStack([workspace, tools, gateway]);
  outsider = await stack.newTeam();
  [asker, listener] = [await stack.invite(outsider), await stack.invite(outsider)];
});
beforeEach(async () => {
  ({ id: projectId } = await newProject(asker));
  key = randomUUID();
  agent = {
    agentId: randomUUID(),
    run: { id: randomUUID(), fence: 1, rootCauseId: randomUUID() },
    audience: { kind: 'people', userIds: [asker.id, listener.id] },
  };
});
afterAll(() => stack.stop());

it("holds an agent's deletion across a restart, until its person approves", async () => {
  await addCards(asker, projectId, ['a', 'b']);
  const [id, same] = await Promise.all([ask(), ask()]);
  expect(same).toBe(id);
  await stack.stopService(tools);
  await stack.start(tools);

  expect(await pendingFor(asker)).toMatchObject([
    {
      id,
      tool: 'project_delete',
      description: 'Move the project "Launch" and its 2 cards to the trash.',
      input: { id: projectId },
      canDecide: true,
    },
  ]);
  expect(await deletion()).toEqual({ status: 'waiting', approvalId: id });
  expect(await exists()).toBe(true);
  await decide(asker, id, true);
  expect(await deletion()).toMatchObject({ status: 'done', result: { id: projectId } });
  expect(await exists()).toBe(false);
});

it('holds for one key and input, and answers that key again without acting', async () => {
  const id = await ask();
  await decide(asker, id, true);
  const other = await newProject(asker);
  expect(await deletion({}, other.id)).toMatchObject({ status: 'failed', code: 'CONFLICT' });

  const done = await deletion();
  await lapse(id);
  expect(await deletion()).toEqual(done);
  await byId(asker, 'restoreProject', projectId);
  expect(await deletion()).toEqual(done);
  expect(await deletion({ key: 'another' })).toMatchObject({ status: 'waiting' });
  expect(await exists()).toBe(true);
});

it('is decided once, by the person acted for, and never by an agent', async () => {
  const id = await ask();
  expect(await pendingFor(listener)).toMatchObject([{ id, canDecide: false }]);
  expect(await outsider.call(getApprovals, { ids: [id] })).toEqual([]);
  await expectCode(decide(listener, id, true), 'FORBIDDEN');
  await expectCode(decide(outsider, id, true), 'NOT_FOUND');
  const asAgent = { actor: { agentId: agent.agentId } };
  await expectCode(asker.call(decideApproval, { id, approve: true }, asAgent), 'FORBIDDEN');

  const both = await Promise.allSettled([decide(asker, id, true), decide(asker, id, false)]);
  expect(both.flatMap((each) => each.reason?.code ?? [])).toEqual(['CONFLICT']);
});

it('tells the model why it was refused', async () => {
  const reason = 'We still need it';
  expect(await decide(asker, await ask(), false, reason)).toEqual({ status: 'REFUSED', reason });
  expect(await deletion()).toEqual({ status: 'refused', message: expect.stringContaining(reason) });
  expect(await exists()).toBe(true);
});

it('expires undecided, and announces that to its run', async () => {
  const heard = [];
  const stop = stack.bus.listen(changesOf('tools'), asker.teamId, (batch) =>
    heard.push(...batch.changes),
  );
  const id = await ask();
  await lapse(id);
  await expectCode(decide(asker, id, true), 'CONFLICT');
  await eventually(() =>
    expect(heard).toContainEqual(expect.objectContaining({ entityId: id, scopeId: agent.run.id })),
  );
  stop();
  expect(await deletion()).toMatchObject({ status: 'refused' });
});

it('expires when it is approved but not used in time', async () => {
  const id = await ask();
  await decide(asker, id, true);
  await lapse(id);
  expect(await deletion()).toEqual({
    status: 'refused',
    message: expect.stringContaining('expired'),
  });
  expect(await exists()).toBe(true);
});

it("is withdrawn by its run's audience only", async () => {
  const id = await ask();
  await outsider.call(withdrawApprovals, { runId: agent.run.id });
  expect(await pendingFor(asker)).toHaveLength(1);
  await listener.call(withdrawApprovals, { runId: agent.run.id });
  await expectCode(decide(asker, id, true), 'CONFLICT');
  expect(await deletion()).toMatchObject({ status: 'refused' });
});

it('is not asked for when the call could not work', async () => {
  const hidden = await newProject(asker, { visibility: 'PRIVATE' });
  expect(await deletion({}, hidden.id)).toMatchObject({ status: 'failed', code: 'NOT_FOUND' });
  expect(await deletion({ key: undefined })).toMatchObject({ status: 'failed', code: 'INVALID' });
  expect(await pendingFor(asker)).toEqual([]);
});

it("is worded in the person's language, for an agent outside a run too", async () => {
  const person = await stack.invite(outsider);
  await person.mutate('updateProfile', { locale: 'zh-CN' }, '__typename');
  const { approvalId } = await person.call(
    dispatchTool,
    { name: 'project_delete', input: { id: projectId } },
    { actor: { agentId: agent.agentId }, key },
  );
  expect(await person.call(getApprovals, { ids: [approvalId] })).toMatchObject([
    { runId: null, description: '将项目“Launch”及其 0 张卡片移到回收站。' },
  ]);
});

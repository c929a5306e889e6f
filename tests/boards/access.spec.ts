import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import {
  createCard,
  createProject,
  deleteProject,
  getProjects,
  listRunChanges,
  moveCards,
  readBoard,
  updateCard,
} from '#libs/contracts';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { addCards, byId, expectCode, layout, newProject } from './board.ts';

let stack;
let owner;
let member;
let viewer;
let stranger;

beforeAll(async () => {
  stack = await startStack([workspace, gateway]);
  [owner, stranger] = [await stack.newTeam(), await stack.newTeam()];
  [member, viewer] = [await stack.invite(owner), await stack.invite(owner, 'VIEWER')];
});
afterAll(() => stack.stop());

const inRun = (more = {}) => ({
  actor: { run: { id: randomUUID(), fence: 1, rootCauseId: randomUUID() }, ...more },
});

/** The error code of every write that the person tries on a new board of the member's. */
async function writeCodes(person, visibility) {
  const { id, columns } = await newProject(member, { visibility });
  const [card] = await addCards(member, id, ['a']);
  const results = await Promise.allSettled([
    person.mutate('updateProject', { id, name: 'x' }),
    byId(person, 'deleteProject', id),
    byId(person, 'restoreProject', id),
    person.mutate('createColumn', { projectId: id, name: 'x' }),
    person.mutate('updateColumn', { id: columns[1].id, name: 'x' }),
    byId(person, 'deleteColumn', columns[1].id),
    addCards(person, id, ['x']),
    addCards(person, id, ['x'], { columnId: columns[1].id }),
    person.mutate('updateCard', { id: card.id, title: 'x' }),
    person.mutate('moveCard', { id: card.id, columnId: columns[1].id }),
    byId(person, 'deleteCard', card.id),
    byId(person, 'restoreCard', card.id),
  ]);
  expect(await layout(member, id)).toEqual([['To do', 'a'], ['Doing'], ['Done']]);
  return [...new Set(results.map((result) => result.reason?.code))];
}

describe('access', () => {
  it('hides a board from another team, and a private one even from the owner', async () => {
    expect(await writeCodes(stranger, 'TEAM')).toEqual(['NOT_FOUND']);
    expect(await writeCodes(owner, 'PRIVATE')).toEqual(['NOT_FOUND']);
    const { id } = await newProject(member, { visibility: 'PRIVATE' });
    await expectCode(layout(owner, id), 'NOT_FOUND');
    expect((await stranger.query('{ projects { totalCount } }')).projects.totalCount).toBe(0);
  });

  it('lets a viewer read but not write', async () => {
    expect(await layout(viewer, (await newProject(member)).id)).toHaveLength(3);
    expect(await writeCodes(viewer, 'TEAM')).toEqual(['FORBIDDEN']);
    expect(await writeCodes(viewer, 'PRIVATE')).toEqual(['NOT_FOUND']);
    await expectCode(newProject(viewer), 'FORBIDDEN');
  });

  it("is changed only by a project's members and admins, and only within the team", async () => {
    const { id } = await newProject(owner);
    await member.mutate('updateProject', { id, name: 'Renamed', visibility: 'TEAM' });
    await expectCode(member.mutate('updateProject', { id, visibility: 'PRIVATE' }), 'FORBIDDEN');
    await expectCode(owner.mutate('updateProject', { id, memberIds: [stranger.id] }), 'NOT_FOUND');
    const input = { id, visibility: 'PRIVATE', memberIds: [member.id] };
    expect(await owner.mutate('updateProject', input, 'members { id }')).toEqual({
      members: [{ id: owner.id }, { id: member.id }],
    });
    await expectCode(layout(viewer, id), 'NOT_FOUND');
  });

  it('gives a run only what its whole audience may see', async () => {
    const { id } = await newProject(member, { visibility: 'PRIVATE' });
    const pair = inRun({ audience: { kind: 'people', userIds: [member.id, owner.id] } });
    const team = inRun({ audience: { kind: 'team' } });
    await expectCode(member.call(readBoard, { id }, pair), 'NOT_FOUND');
    await expectCode(member.call(createCard, { projectId: id, title: 'x' }, pair), 'NOT_FOUND');

    await member.mutate('updateProject', { id, memberIds: [owner.id] });
    expect(await member.call(getProjects, { ids: [id] }, pair)).toHaveLength(1);
    expect(await member.call(getProjects, { ids: [id] }, team)).toEqual([]);

    const made = await member.call(createProject, { name: 'Ours', visibility: 'PRIVATE' }, pair);
    expect(made.memberIds).toEqual([member.id, owner.id]);
  });
});

describe("a run's changes", () => {
  it('are in order, outlast the trash, and are only those that the caller may see', async () => {
    const run = inRun();
    const { id, columns } = await member.call(createProject, { name: 'Open' }, run);
    const card = await member.call(createCard, { projectId: id, title: 'a' }, run);
    await member.call(updateCard, { id: card.id, title: 'b', dueOn: '2027-03-01' }, run);
    await member.call(moveCards, { ids: [card.id], columnId: columns[1].id }, run);
    await member.call(deleteProject, { id }, run);
    await member.call(createProject, { name: 'Secret', visibility: 'PRIVATE' }, run);

    const seenBy = async (person) =>
      (await person.call(listRunChanges, { runIds: [run.actor.run.id] })).map(
        (each) => each.summary,
      );
    const open = [
      'Created project "Open".',
      'Created card "a".',
      'Changed the due day and title of card "b".',
      'Moved card "b".',
      'Deleted project "Open".',
    ];
    expect(await seenBy(member)).toEqual([...open, 'Created project "Secret".']);
    expect(await seenBy(owner)).toEqual(open);
    expect(await seenBy(stranger)).toEqual([]);
  });
});

describe('workspaceEvents', () => {
  const watching = [];
  afterEach(() => Promise.all(watching.splice(0).map((live) => live.close())));

  /** Gives the events that follow the first, once earlier changes have all gone out. */
  async function watch(person) {
    await eventually(async () =>
      expect(await stack.sql('SELECT FROM workspace.changes WHERE published_at IS NULL')).toEqual(
        [],
      ),
    );
    const live = person.subscribe(`subscription { workspaceEvents { stale changes {
      action label card { title } column { name } project { name } } } }`);
    watching.push(live);
    await eventually(() => expect(live.events[0]).toEqual({ stale: true, changes: [] }));
    const changes = () => live.events.flatMap((event) => event.changes);
    return {
      changes,
      stale: () => live.events.slice(1).some((event) => event.stale),
      sees: (change) =>
        eventually(() => expect(changes()).toContainEqual(expect.objectContaining(change))),
    };
  }

  it('brings each change with the item as it is now', async () => {
    const live = await watch(viewer);
    const { id } = await newProject(member, { name: 'Live', columns: ['Only'] });
    const [card] = await addCards(member, id, ['a']);
    await live.sees({ action: 'CREATED', project: { name: 'Live' }, card: null });
    await live.sees({ action: 'CREATED', column: { name: 'Only' } });
    await live.sees({ action: 'CREATED', card: { title: 'a' } });
    await byId(member, 'deleteCard', card.id);
    await live.sees({ action: 'DELETED', label: 'a', card: null });
    await byId(member, 'deleteProject', id);
    await live.sees({ action: 'DELETED', label: 'Live', project: null });
    expect(live.stale()).toBe(false);
  });

  it('tells nothing of a private project to those outside it', async () => {
    const open = await newProject(member);
    const live = await watch(owner);
    const { id } = await newProject(member, { visibility: 'PRIVATE' });
    await addCards(member, id, ['secret']);
    await member.mutate('updateProject', { id, memberIds: [viewer.id] });
    await addCards(member, open.id, ['marker']);
    await live.sees({ label: 'marker' });
    expect(live.changes().filter((change) => change.label !== 'marker')).toEqual([]);
    expect(live.stale()).toBe(false);
  });

  it.each([
    ['the project turns private', { visibility: 'TEAM' }, () => ({ visibility: 'PRIVATE' })],
    ['they are added', { visibility: 'PRIVATE' }, () => ({ memberIds: [viewer.id] })],
    ['they are removed', { visibility: 'PRIVATE', inside: true }, () => ({ memberIds: [] })],
  ])('is stale when %s', async (_, { visibility, inside }, change) => {
    const { id } = await newProject(member, { visibility });
    if (inside) await member.mutate('updateProject', { id, memberIds: [viewer.id] });
    const live = await watch(viewer);
    await member.mutate('updateProject', { id, ...change() });
    await eventually(() => expect(live.stale()).toBe(true));
  });

  it('is stale, and goes on, after the gateway loses its connection to NATS', async () => {
    const url = new URL(stack.env.NATS_URL);
    const target = { host: url.hostname, port: Number(url.port) };
    let link;
    const relay = createServer((socket) => {
      link = socket;
      pipeline(socket, connect(target), socket, () => {});
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    url.port = relay.address().port;
    await stack.stopService(gateway);
    await stack.start(gateway, { NATS_URL: url.href });

    const live = await watch(viewer);
    link.destroy();
    await eventually(() => expect(live.stale()).toBe(true));
    await newProject(member, { name: 'After' });
    await live.sees({ label: 'After' });
    relay.close();
  });
});

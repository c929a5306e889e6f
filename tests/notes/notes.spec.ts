import { randomUUID } from 'node:crypto';
import { listNotes, saveNote } from '#libs/contracts';
import { eventually } from '#libs/testing';
import { inboxOf } from '../inbox/inbox.ts';
import { startRunStack } from '../runs/studio.ts';
import { onItems, toolUser, turn } from '../undo/undo.ts';

const PLAN = '# Plan\r\n\n* ship on Monday\n* tell   everyone\n\n<kbd>End</kbd>';

let stack;
let owner;
let member;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
  owner = await stack.newTeam();
  member = await stack.invite(owner);
});
afterAll(() => stack.stop());

const create = async (fields = {}, person = owner) =>
  (await person.mutate('createNote', { title: 'Plan', markdown: PLAN, ...fields })).id;
const read = async (id, person = owner) =>
  (await person.query('query ($id: ID!) { note(id: $id) { markdown decision } }', { id })).note;
const textOf = async (id) => (await read(id)).markdown;
const save = (person, input, actor = {}) =>
  stack.bus.call(saveNote, input, { actor: { ...person.actor, ...actor } });
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });

async function versionsOf(id) {
  const query =
    'query ($id: ID!) { activity(id: $id, field: "markdown") { nodes { change { id } } } }';
  return (await owner.query(query, { id })).activity.nodes.map(({ change }) => change.id);
}

it('stores text as given, merges saves at once, and keeps both sides of a clash', async () => {
  const id = await create();
  const edit = (person, from, to) =>
    person.mutate('saveNote', { id, base: PLAN, markdown: PLAN.replace(from, to) }, 'clashed');
  expect(await textOf(id)).toBe(PLAN);

  await Promise.all([edit(owner, 'Monday', 'Friday'), edit(member, 'everyone', 'sales')]);
  expect(await textOf(id)).toBe(PLAN.replace('Monday', 'Friday').replace('everyone', 'sales'));
  expect(await edit(member, 'Monday', 'Sunday')).toEqual({ clashed: true });
  expect(await textOf(id)).toMatch(/Friday[^]*Sunday/);
});

it('takes a note of the greatest length, in any script, and refuses a longer one', async () => {
  const base = '这是一行笔记的正文\n'.repeat(50_000);
  const id = await create({ markdown: base });
  const markdown = `改${base.slice(1)}`;
  await owner.mutate('saveNote', { id, base, markdown }, 'clashed');
  expect((await textOf(id)) === markdown).toBe(true);
  await refused(owner.mutate('updateNote', { id, append: 'more' }), 'TOO_LARGE');
});

it('keeps one version for each sitting, even when two take turns, and undoes one alone', async () => {
  const id = await create({ markdown: 'a\n\nb' });
  const [mine, theirs] = [randomUUID(), randomUUID()];
  for (let turns = 0; turns < 3; turns++) {
    const base = await textOf(id);
    await save(owner, { id, base, markdown: base.replace('a', 'a x') }, { editId: mine });
    await save(member, { id, base, markdown: `${base} y` }, { editId: theirs });
  }
  const versions = await versionsOf(id);
  expect(versions).toHaveLength(3);
  const query = 'query ($id: ID!) { noteVersion(changeId: $id) { before markdown } }';
  expect((await owner.query(query, { id: versions[0] })).noteVersion).toEqual({
    before: 'a x x x\n\nb',
    markdown: 'a x x x\n\nb y y y',
  });
  await refused((await stack.newTeam()).query(query, { id: versions[0] }), 'NOT_FOUND');

  await turn(owner, 'undoEdit', mine);
  expect(await textOf(id)).toBe('a\n\nb y y y');
});

it('keeps a version of text that was typed and wiped in one sitting', async () => {
  const id = await create({ markdown: '' });
  const [sitting, draft] = [{ editId: randomUUID() }, 'A long draft. '.repeat(20)];
  await save(owner, { id, base: '', markdown: draft }, sitting);
  await save(owner, { id, base: draft, markdown: 'x' }, sitting);
  await save(owner, { id, base: 'x', markdown: 'xy' }, sitting);
  const [, earlier] = await versionsOf(id);
  const query = 'query ($id: ID!) { noteVersion(changeId: $id) { markdown } }';
  expect((await owner.query(query, { id: earlier })).noteVersion.markdown).toBe(draft);
});

it('lets an agent edit only exactly, and undoes it around a later edit', async () => {
  const id = await create();
  const agent = toolUser(stack, owner);
  const replace = (old) => agent.use('note_update', { id, edits: [{ old, new: '$& Friday' }] });
  await expect(replace('Sunday')).rejects.toThrow('no such text');
  await expect(replace('* ')).rejects.toThrow('more than once');
  await refused(save(owner, { id, base: PLAN, markdown: '' }, { agentId: agent.id }), 'FORBIDDEN');
  await replace('Monday');
  await agent.use('note_update', { id, append: 'Done.' });
  const base = await textOf(id);
  expect(base).toBe(`${PLAN.split('Monday').join('$& Friday')}\n\nDone.`);

  await save(member, { id, base, markdown: base.replace('everyone', 'sales') });
  expect((await agent.undo()).conflicts).toEqual([]);
  expect(await textOf(id)).toBe(PLAN.replace('everyone', 'sales'));
});

it('gives an agent a long note in pages', async () => {
  const markdown = `x${'🙂'.repeat(5000)}`;
  const id = await create({ markdown });
  const agent = toolUser(stack, owner);
  const first = await agent.use('note_read', { id });
  const second = await agent.use('note_read', { id, offset: first.next });
  expect(first.markdown + second.markdown).toBe(markdown);
  expect(second.next ?? null).toBeNull();
});

it('lets only a person accept a decision, or change an accepted one', async () => {
  const id = await create({ decision: 'PROPOSED' });
  const agent = toolUser(stack, owner);
  const forbidden = (...call) => expect(agent.use(...call)).rejects.toThrow('Only a person');
  await forbidden('note_create', { title: 'Mine', markdown: '', decision: 'ACCEPTED' });
  await forbidden('note_update', { id, decision: 'ACCEPTED' });
  const earlier = toolUser(stack, owner);
  await earlier.use('note_update', { id, append: 'And a pony.' });
  await earlier.undo();

  await member.mutate('updateNote', { id, decision: 'ACCEPTED' });
  await forbidden('note_update', { id, append: 'And a pony.' });
  await forbidden('note_update', { id, decision: 'PROPOSED' });
  await forbidden('item_delete', { ids: [id] });
  expect((await earlier.redo()).conflicts).toHaveLength(1);
  expect(await read(id)).toEqual({ markdown: PLAN, decision: 'ACCEPTED' });
});

it('hides what is inside a private or deleted note, and refuses loops and viewers', async () => {
  const parentId = await create({ visibility: 'PRIVATE', tags: ['secret'] });
  const id = await create({ parentId, tags: ['secret'] });
  const countFor = async (actor) =>
    (await stack.bus.call(listNotes, { tag: 'secret', query: 'MONDAY' }, { actor })).totalCount;
  expect(await countFor(owner.actor)).toBe(2);
  expect(await countFor(member.actor)).toBe(0);
  expect(await countFor({ ...owner.actor, audience: { kind: 'team' } })).toBe(0);
  await refused(read(id, member), 'NOT_FOUND');
  await refused(create({ parentId }, member), 'NOT_FOUND');
  await refused(owner.mutate('updateNote', { id: parentId, parentId: id }), 'INVALID');

  await owner.mutate('updateNote', { id: parentId, visibility: 'TEAM' });
  await refused(member.mutate('updateNote', { id, visibility: 'PRIVATE' }), 'FORBIDDEN');
  const viewer = await stack.invite(owner, 'VIEWER');
  await refused(viewer.mutate('updateNote', { id, title: 'Mine' }), 'FORBIDDEN');
  await onItems(member, 'deleteItems', parentId);
  await refused(read(id), 'NOT_FOUND');
  await onItems(member, 'restoreItems', parentId);
  expect(await countFor(viewer.actor)).toBe(2);
  await onItems(owner, 'deleteItems', parentId);
  await onItems(owner, 'purgeItems', parentId);
  expect(await stack.sql('SELECT FROM workspace.notes WHERE id = $1', [id])).toEqual([]);
});

it('keeps a note private when it leaves a private note for the top', async () => {
  const hidden = await create({ parentId: await create({ visibility: 'PRIVATE' }) });
  const shared = await create({ parentId: await create() });
  for (const id of [hidden, shared]) await owner.mutate('updateNote', { id, parentId: null });
  await refused(read(hidden, member), 'NOT_FOUND');
  expect((await read(shared, member)).markdown).toBe(PLAN);
});

it('tells a mentioned person once, and links back', async () => {
  const target = await create({ title: 'Target' });
  await member.mutate('updateProfile', { name: 'Reviewer' }, 'locale');
  const id = await create({ title: 'Source', markdown: `@Reviewer, see [it](/note/${target})` });
  await owner.mutate('updateNote', { id, append: 'Thanks.' });
  expect((await inboxOf(member)).nodes).toMatchObject([{ title: 'Source' }]);
  const related = await toolUser(stack, owner).use('item_related', { id: target });
  expect(JSON.stringify(related)).toContain(id);
});

it('shows who else has a note open', async () => {
  const query = `subscription { notePresence(id: "${await create()}") { id } }`;
  const mine = owner.subscribe(query);
  const theirs = member.subscribe(query);
  const sees = (live, ...people) =>
    eventually(() => expect(live.events.at(-1)).toEqual(people.map(({ id }) => ({ id }))));
  await sees(mine, member);
  await sees(theirs, owner);
  await theirs.close();
  await sees(mine);
});

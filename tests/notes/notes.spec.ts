import { randomUUID } from 'node:crypto';
import { attachFiles, getItems, listNotes, saveNote, updateNote } from '#libs/contracts';
import { eventually } from '#libs/testing';
import { open, update, upload } from '../files/drive.ts';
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

it('moves a private note out of a note that someone else deletes', async () => {
  const top = await create();
  const parentId = await create({ parentId: top });
  const id = await create({ parentId, visibility: 'PRIVATE' }, member);
  const inner = await create({ parentId: id }, member);
  const agent = toolUser(stack, owner);
  await agent.use('item_delete', { ids: [top] });
  expect((await agent.undo()).conflicts).toEqual([]);
  await onItems(owner, 'deleteItems', top);
  await onItems(owner, 'purgeItems', top);
  for (const kept of [id, inner]) {
    expect((await read(kept, member)).markdown).toBe(PLAN);
    await refused(read(kept), 'NOT_FOUND');
  }
});

it.each(['made private', 'moved into a private one'])(
  "moves others' notes out of a note that is %s",
  async (how) => {
    const id = await create();
    const own = await create({ parentId: id });
    const secret = await create({ parentId: own, visibility: 'PRIVATE' }, member);
    const shared = await create({ parentId: id }, member);
    const hidden = { visibility: 'PRIVATE' };
    const change = how === 'made private' ? hidden : { parentId: await create(hidden) };
    const editId = randomUUID();
    await owner.call(updateNote, { id, ...change }, { actor: { editId } });
    for (const kept of [secret, shared]) expect((await read(kept, member)).markdown).toBe(PLAN);
    await refused(read(own, member), 'NOT_FOUND');
    await refused(read(secret), 'NOT_FOUND');
    expect((await turn(owner, 'undoEdit', editId)).conflicts).toEqual([]);
    expect((await owner.call(listNotes, { parentId: id })).totalCount).toBe(2);
  },
);

it.each(['itself', 'its parent', 'a move'])(
  'keeps private drafts from others when a note is shared by %s',
  async (how) => {
    const hidden = { visibility: 'PRIVATE' };
    const parentId = how === 'itself' ? null : await create(hidden);
    const id = await create(parentId ? { parentId } : hidden);
    const sitting = { editId: randomUUID() };
    await save(owner, { id, base: PLAN, markdown: 'Clean' }, sitting);
    const change =
      how === 'a move'
        ? { id, parentId: await create() }
        : { id: parentId ?? id, visibility: 'TEAM' };
    await owner.mutate('updateNote', change);
    await save(owner, { id, base: 'Clean', markdown: 'Clean copy' }, sitting);
    const query = 'query ($id: ID!) { noteVersion(changeId: $id) { before } }';
    const [latest, ...drafts] = await versionsOf(id);
    expect((await member.query(query, { id: latest })).noteVersion.before).toBe('Clean');
    expect(drafts).toHaveLength(2);
    const history = `{ activity(id: "${id}", field: "markdown") { nodes { change { id } } } }`;
    expect((await member.query(history)).activity.nodes).toEqual([{ change: { id: latest } }]);
    for (const draft of drafts) {
      await owner.query(query, { id: draft });
      await refused(member.query(query, { id: draft }), 'NOT_FOUND');
    }
  },
);

it('attaches the images that a writer adds, if the writer may read them', async () => {
  const image = async (person) => (await upload(person, 'a.png', 'dots')).id;
  const ids = [await image(owner), await image(owner), await image(owner), await image(member)];
  const [first, pasted, written, planted] = ids.map((id) => `![a \\[1\\]](/files/${id})`);
  const id = await create({ markdown: first });
  await save(owner, { id, base: first, markdown: `${first} ${pasted} ${planted}` });
  await toolUser(stack, owner).use('note_update', { id, append: written });
  await member.mutate('updateNote', { id, append: 'Seen.' });
  for (const shown of ids.slice(0, 3)) expect(await open(member, shown)).toBe('dots');
  expect(await open(owner, ids[3])).toBe(404);
});

it("shows a note's readers neither earlier versions nor later names of its file", async () => {
  const itemId = await create();
  const { id } = await upload(owner, 'offer.txt', 'draft');
  await upload(owner, 'offer.txt', 'final', { versionOf: id });
  await owner.call(attachFiles, { itemId, fileIds: [id] });
  const both = (person) => Promise.all([1, 2].map((n) => open(person, `${id}?version=${n}`)));
  expect([await both(owner), await both(member)]).toEqual([
    ['draft', 'final'],
    [404, 'final'],
  ]);

  await owner.call(attachFiles, { itemId, fileIds: [id], detach: true });
  await update(owner, { id, name: 'secret.txt' });
  const [held] = await stack.sql('SELECT id FROM workspace.attachments WHERE file_id = $1', [id]);
  expect(await member.call(getItems, { ids: [held.id] })).toMatchObject([{ label: 'offer.txt' }]);
});

it.each([
  (depth) => `${'>'.repeat(depth)} deep`,
  (depth) => `text\r${'1. > '.repeat(depth / 2)}deep`,
  (depth) => Array.from({ length: depth }, (_, n) => `${'  '.repeat(n)}- a`).join('\n'),
])('refuses quotes and lists that nest over 100 deep (%#)', async (nested) => {
  const id = await create({ markdown: nested(100) });
  expect((await owner.query(`{ note(id: "${id}") { markdown } }`)).note.markdown).toBe(nested(100));
  await refused(owner.mutate('updateNote', { id, append: nested(102) }), 'TOO_LARGE');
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

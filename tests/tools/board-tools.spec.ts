import { startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as tools } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { addCards, callTool, expectCode, layout, newProject } from '../boards/board.ts';

let stack;
let owner;
const tool = (name, input) => callTool(owner, name, input);

beforeAll(async () => {
  stack = await startStack([workspace, tools, gateway]);
});
beforeEach(async () => {
  owner = await stack.newTeam();
});
afterAll(() => stack.stop());

it('lists the tools', async () => {
  const listed = (await owner.query('{ tools { name effect inputSchema } }')).tools;
  expect(listed.find(({ name }) => name === 'project_delete')).toEqual({
    name: 'project_delete',
    effect: 'DESTRUCTIVE',
    inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  });
});

it('builds, reads and clears a board', async () => {
  const { id, columns } = await tool('project_create', { name: 'Draft', columns: ['A', 'B'] });
  await tool('project_update', { id, name: 'Launch', visibility: null, memberIds: [] });
  const added = await tool('column_create', { projectId: id, name: 'C' });
  await tool('column_update', { id: added.id, name: 'First', beforeId: columns[0].id });
  await tool('item_delete', { ids: [columns[1].id] });
  const fields = { title: 'a', dueOn: '2027-03-01' };
  const card = await tool('card_create', { projectId: id, ...fields, description: 'Why' });
  await tool('item_delete', { ids: [card.id] });
  await tool('item_restore', { ids: [card.id] });

  const project = { id, key: 'DRA', stage: 'ACTIVE', name: 'Launch', visibility: 'TEAM' };
  expect(await tool('project_read', { id })).toEqual({
    ...project,
    columns: [
      {
        id: added.id,
        name: 'First',
        cardCount: 1,
        cards: [{ id: card.id, key: 'DRA-1', ...fields }],
      },
      { ...columns[0], cardCount: 0, cards: [] },
    ],
  });
  expect(await tool('card_read', { id: card.id })).toMatchObject({
    description: 'Why',
    columnName: 'First',
  });
  await tool('project_delete', { id });
  expect(await tool('project_list', {})).toEqual({ projects: [] });
  await tool('item_restore', { ids: [id] });
  expect(await tool('project_list', {})).toEqual({ projects: [project] });
});

it('reads a long column in pages', async () => {
  const { id } = await newProject(owner);
  const titles = Array.from({ length: 101 }, (_, at) => `${at}`);
  await addCards(owner, id, titles, { columnId: 'Doing' });
  await addCards(owner, id, ['elsewhere']);
  const first = await tool('project_read', { id, columnId: 'Doing' });
  const second = await tool('project_read', { id, columnId: 'Doing', after: first.next });
  const cards = [first, second].flatMap((page) => page.columns.flatMap((column) => column.cards));
  expect(cards.map((card) => card.title)).toEqual(titles);
  expect(second.next).toBeUndefined();
});

it('loses nothing to blank fields, and empties a field only through clear', async () => {
  const fields = { description: 'Why', dueOn: '2027-03-01' };
  const [{ id }] = await addCards(owner, (await newProject(owner)).id, ['a'], fields);
  const blanks = { description: '', dueOn: null, columnId: '', beforeId: null, clear: [] };
  await tool('card_update', { id, title: 'b', ...blanks });
  expect(await tool('card_read', { id })).toMatchObject({ title: 'b', ...fields });

  await expect(tool('card_update', { id, dueOn: null })).rejects.toThrow('name it in clear');
  await expectCode(tool('card_update', { id, dueOn: '2027-04-01', clear: ['dueOn'] }), 'INVALID');
  await tool('card_update', { id, clear: ['dueOn'] });
  expect(await tool('card_read', { id })).not.toHaveProperty('dueOn');
});

it('moves cards by column name, by neighbour and to the end', async () => {
  const { id } = await newProject(owner, { columns: ['To do', 'Done'] });
  const [a, b, c] = await addCards(owner, id, ['a', 'b', 'c', 'd']);
  await tool('card_update', { id: a.id, columnId: 'done' });
  await tool('card_update', { id: b.id, beforeId: a.id });
  await tool('card_update', { id: b.id, title: 'B', columnId: 'Done' });
  await tool('card_update', { id: c.id, beforeId: 'end' });
  await expectCode(tool('card_update', { id: c.id, columnId: 'To do', beforeId: a.id }), 'INVALID');
  expect(await layout(owner, id)).toEqual([
    ['To do', 'd', 'c'],
    ['Done', 'B', 'a'],
  ]);
});

it('says what to send instead', async () => {
  const { id: projectId, columns } = await newProject(owner, { columns: ['Open', 'Same', 'same'] });
  const create = (input) => tool('card_create', { projectId, title: 'a', ...input });
  await expect(create({ columnId: 'Later' })).rejects.toThrow(`It has "Open" (${columns[0].id})`);
  await expect(create({ columnId: 'Same' })).rejects.toThrow('Use an id');
  await expect(create({ dueOn: 'Friday' })).rejects.toThrow('dueOn: Expected a calendar day');
  await expect(create({ due: '2027-03-01' })).rejects.toMatchObject({
    code: 'INVALID',
    message: expect.stringMatching(/^due: No such field.*dueOn/),
  });
  expect((await layout(owner, projectId)).flat()).not.toContain('a');
});

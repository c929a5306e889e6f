import {
  attachFiles,
  changesOf,
  deleteConversation,
  deleteItems,
  editCanvas,
  editMessage,
  purgeItems,
  restoreItems,
  searchNotices,
  shareConversation,
  switchBranch,
} from '#libs/contracts';
import { say } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { addCards, callTool, expectCode, newProject } from '../boards/board.ts';
import { upload } from '../files/drive.ts';
import { useStudios } from '../runs/studio.ts';
import {
  addNote,
  find,
  importChats,
  indexed,
  memory,
  startSearch,
  withIndexFrozen,
} from './searching.ts';

let stack;
beforeAll(async () => (stack = await startSearch()), 120_000);
afterAll(() => stack.stop());
const { openStudio } = useStudios(() => stack);

const titles = async (...args) => (await find(...args)).map(({ title }) => title);
const passages = async (...args) => (await find(...args)).map(({ passage }) => passage);
const marked = async (person, query) =>
  (await find(person, query, {}, 'passage marks { start end }')).flatMap(({ passage, marks }) =>
    marks.map(({ start, end }) => passage.slice(start, end)),
  );

it('finds every kind of item once, and filters by kind, project and day', async () => {
  const owner = await stack.newTeam();
  const project = await newProject(owner);
  const [card, discussed] = await addCards(owner, project.id, ['Paint the harbour', 'Other']);
  for (const body of ['The harbour is shut', 'Harbour again']) {
    await owner.mutate('saveComment', { cardId: discussed.id, body });
  }
  await owner.mutate('createEvent', { title: 'Walk', location: 'Harbour', start: '2099-03-01' });
  await addNote(owner, 'Plans', `${'Nothing to see. '.repeat(300)}\n\nMeet at the **harbour**.`);
  await upload(owner, 'tides.txt', 'High tide in the harbour');
  const canvas = await owner.mutate('saveCanvas', { name: 'Map' });
  await owner.call(editCanvas, {
    id: canvas.id,
    nodes: [{ key: 'a', type: 'TEXT', x: 0, y: 0, text: 'Old harbour' }],
  });
  const messages = [{ id: 'm1', role: 'user', author: 'Guide', text: 'See the harbours' }];
  const [conversationId] = await importChats(owner, [{ title: 'Trip', messages }]);
  await indexed(owner);

  const hits = await find(
    owner,
    'harbour',
    {},
    'kind id title link speaker passage message { importedId }',
  );
  expect(hits.map(({ kind, title }) => `${kind} ${title}`).toSorted()).toEqual([
    'CANVAS Map',
    'CARD Other',
    'CARD Paint the harbour',
    'EVENT Walk',
    'FILE tides.txt',
    'MESSAGE Trip',
    'NOTE Plans',
  ]);
  const said = hits.find(({ kind }) => kind === 'MESSAGE');
  expect(said).toMatchObject({ speaker: 'Guide', message: { importedId: 'm1' } });
  expect(said.link).toBe(`/chats/${conversationId}?message=${said.id}`);
  expect(hits.find(({ kind }) => kind === 'NOTE').passage).toMatch(/^….*Meet at the harbour\.$/);
  expect(await titles(owner, 'harbour', { kinds: ['FILE'] })).toEqual(['tides.txt']);
  expect(await titles(owner, 'harbour', { projectId: project.id })).toHaveLength(2);
  expect(await titles(owner, 'harbour', { conversationId })).toEqual(['Trip']);
  expect(await titles(owner, 'harbour', { since: '2099-01-01' })).toEqual(['Walk']);
  expect(await callTool(owner, 'search', { query: 'painting' })).toMatchObject([{ id: card.id }]);
  expect(await find(await stack.newTeam(), 'harbour')).toEqual([]);
});

describe('words', () => {
  let owner;
  beforeAll(async () => {
    owner = await stack.newTeam();
    await addNote(owner, '待办', '下周三和供应商核对合同');
    await addNote(owner, '别的', '商店的合作，飞机上看书');
    await addNote(owner, '工具', '我们用飞书开会');
    await addNote(owner, 'Café', 'We bought chairs for the planning day, in C++ 🎉');
    await addNote(owner, 'To do', 'ＦＵＬＬ width');
    await indexed(owner);
  });

  it.each([
    ['合同', '待办'],
    ['供应商', '待办'],
    ['什么时候核对合同？', '待办'],
    ['飞书', '工具'],
    ['店', '别的'],
    ['buying a chair', 'Café'],
    ['planni', 'Café'],
    ['cha', 'Café'],
    ['cafe', 'Café'],
    ['c++', 'Café'],
    ['🎉', 'Café'],
    ['full', 'To do'],
    ['to do', 'To do'],
    [`chairs & !(x | y):* "' OR 1=1 -- \\ \0 \ud800`, 'Café'],
  ])('%j finds only %s', async (query, title) => {
    expect(await titles(owner, query)).toEqual([title]);
  });

  it('marks the words as they were written', async () => {
    expect(await marked(owner, '供应商 合同')).toEqual(['供应商', '合同']);
    expect(await marked(owner, 'buy plans')).toEqual(['bought', 'planning']);
  });

  it('takes empty and huge queries as text', async () => {
    for (const query of ['', ' \n', '*', 'x'.repeat(500_000)])
      expect(await find(owner, query)).toEqual([]);
    expect(await titles(owner, `chairs ${'filler '.repeat(50_000)}`)).toEqual(['Café']);
    await expectCode(find(owner, 'chairs', { first: -1 }), 'INVALID');
  });
});

it('ranks a message by its speaker, its day and the question before it', async () => {
  const owner = await stack.newTeam();
  const said = (author, day, text) => ({
    role: 'user',
    author,
    text,
    createdAt: `2026-${day}T09:00:00Z`,
  });
  const messages = [
    said('Designer', '03-02', 'The budget is tight'),
    said('Engineer', '05-04', 'The budget is fine'),
    said('Engineer', '07-06', 'The budget is gone'),
    said('Engineer', '09-08', 'Which font did you pick?'),
    said('Designer', '09-08', 'Garamond, in the end'),
    said('Designer', '11-10', 'Lunch, in the end'),
  ];
  await importChats(owner, [{ title: 'Chat', messages }]);
  await indexed(owner);
  const best = async (query) => (await passages(owner, query))[0];
  expect(await best('what did the designer say of the budget')).toBe('The budget is tight');
  expect(await best('budget in May 2026')).toBe('The budget is fine');
  expect(await best('2026年5月4日 budget')).toBe('The budget is fine');
  expect(await best('designer font')).toBe('Garamond, in the end');
});

it('follows a conversation through answers, edits, branches, sharing and deletion', async () => {
  const { owner, fake, chat } = await openStudio();
  const member = await stack.invite(owner);
  fake.script(say('Otters hold hands.'), say('Badgers dig.'));
  chat.id = (await owner.mutate('createConversation', { title: 'Animals' })).id;
  const file = await upload(owner, 'own.txt', 'walrus');
  await chat.ask('About rivers', { fileIds: [file.id] });
  const found = async (person) => {
    await indexed(person);
    return (await passages(person, 'rivers otter woods badger walrus')).toSorted();
  };
  const first = ['About rivers', 'Otters hold hands.', 'walrus'];
  expect(await found(owner)).toEqual(first);
  const [asked] = await chat.messages();
  await chat.ended((await owner.call(editMessage, { id: asked.id, text: 'About woods' })).run.id);
  expect(await found(owner)).toEqual(['About woods', 'Badgers dig.', 'walrus']);
  await owner.call(switchBranch, { messageId: asked.id });
  expect(await found(member)).toEqual([]);
  await owner.call(shareConversation, { id: chat.id, userIds: [member.id] });
  expect(await found(member)).toEqual(first);
  await owner.call(deleteConversation, { id: chat.id });
  expect(await found(owner)).toEqual(['walrus']);
  const kept = 'SELECT text FROM memory.search_passages WHERE team_id = $1';
  expect(await stack.sql(kept, [owner.teamId])).toEqual([{ text: 'walrus' }]);
});

it('finds the text of a file in any encoding, and a damaged one by its name', async () => {
  const owner = await stack.newTeam();
  const text = '姓名,部门\n张伟,财务\n';
  await upload(owner, 'broken 张伟.pdf', '%PDF-1.7 nothing more');
  await upload(owner, 'gbk.csv', Buffer.from('d0d5c3fb2cb2bfc3c50ad5c5ceb02cb2c6cef10a', 'hex'));
  await upload(owner, 'utf8.csv', `\uFEFF${text}`);
  await upload(owner, 'utf16.csv', Buffer.from(`\uFEFF${text}`, 'utf16le'));
  await indexed(owner);
  expect(await passages(owner, '财务')).toEqual(Array(3).fill('姓名,部门 张伟,财务'));
  expect(await titles(owner, '张伟')).toContain('broken 张伟.pdf');
});

it("shows an attached file to its item's readers", async () => {
  const owner = await stack.newTeam();
  const member = await stack.invite(owner);
  const { id } = await upload(owner, 'quote.txt', '');
  await indexed(owner);
  expect(await find(member, 'quote')).toEqual([]);
  await owner.call(attachFiles, { itemId: await addNote(owner, 'Offer', ''), fileIds: [id] });
  await indexed(owner);
  expect(await titles(member, 'quote')).toEqual(['quote.txt']);
});

it('hides what is deleted while the index lags, and no late notice brings it back', async () => {
  const owner = await stack.newTeam();
  const [card] = await addCards(owner, (await newProject(owner)).id, ['Plain']);
  const comment = await owner.mutate('saveComment', { cardId: card.id, body: 'secret' });
  const parentId = await addNote(owner, 'Outer', '');
  const id = await addNote(owner, 'Inner', 'secret', { parentId });
  await indexed(owner);
  await withIndexFrozen(stack, owner.teamId, async () => {
    await owner.call(deleteItems, { ids: [parentId, comment.id] });
    expect(await find(owner, 'secret')).toEqual([]);
    expect((await owner.query('{ searchBacklog }')).searchBacklog).toBeGreaterThan(0);
  });
  await indexed(owner);
  await owner.call(restoreItems, { ids: [parentId] });
  await indexed(owner);
  expect(await titles(owner, 'secret')).toEqual(['Inner']);

  await owner.call(deleteItems, { ids: [id] });
  await owner.call(purgeItems, { ids: [id] });
  await indexed(owner);
  const late = {
    id,
    entityType: 'NOTE',
    entityId: id,
    scopeId: null,
    action: 'CREATED',
    version: 1,
    runId: null,
  };
  const { teamId } = owner;
  await stack.bus.streams.publish(changesOf('workspace'), teamId, {
    teamId,
    changes: [late, late],
  });
  await indexed(owner);
  const kept = `SELECT FROM memory.search_passages WHERE team_id = $1 AND text = 'secret'`;
  expect(await stack.sql(kept, [teamId])).toEqual([]);
});

it('indexes the rest when one document cannot be, and that one once it can', async () => {
  const owner = await stack.newTeam();
  await indexed(owner);
  await stack.sql(
    `ALTER TABLE memory.search_passages ADD CONSTRAINT refuse CHECK (title <> 'Poison')`,
  );
  await withIndexFrozen(stack, owner.teamId, async () => {
    for (const title of ['One', 'Poison', 'Two']) await addNote(owner, title, 'apple');
  });
  await eventually(async () =>
    expect((await titles(owner, 'apple')).toSorted()).toEqual(['One', 'Two']),
  );
  await stack.sql('ALTER TABLE memory.search_passages DROP CONSTRAINT refuse');
  await eventually(async () => expect(await titles(owner, 'apple')).toHaveLength(3));
});

it('takes in what it missed while down, and rebuilds a lost or wrong index', async () => {
  const owner = await stack.newTeam();
  await addNote(owner, 'Before', 'plum');
  await indexed(owner);
  await stack.stopService(memory);
  await addNote(owner, 'During', 'plum');
  await importChats(owner, [{ title: 'Chat', messages: [{ role: 'user', text: 'plum' }] }]);
  await stack.start(memory);
  const all = async () => {
    await indexed(owner);
    expect((await titles(owner, 'plum')).toSorted()).toEqual(['Before', 'Chat', 'During']);
  };
  await all();
  await stack.sql('DELETE FROM memory.search_teams WHERE team_id = $1', [owner.teamId]);
  await all();
  await stack.sql('DELETE FROM memory.search_segments WHERE team_id = $1', [owner.teamId]);
  await expectCode((await stack.invite(owner)).query('mutation { rebuildSearch }'), 'FORBIDDEN');
  await owner.query('mutation { rebuildSearch }');
  await all();
});

it('recovers by itself what a lost stream of notices held', async () => {
  const owner = await stack.newTeam();
  const chat = (text) => importChats(owner, [{ messages: [{ role: 'user', text }] }]);
  const [id] = await chat('old quince');
  await indexed(owner);
  await stack.stopService(memory);
  await owner.call(deleteConversation, { id });
  await chat('new quince');
  await eventually(async () =>
    expect(await stack.sql('SELECT FROM agent_loop.conversation_changes')).toEqual([]),
  );
  await (await stack.bus.streams.manager()).streams.delete(searchNotices.stream);
  await stack.start(memory);
  await indexed(owner);
  expect(await passages(owner, 'quince')).toEqual(['new quince']);
  const kept =
    'SELECT text FROM memory.search_passages WHERE team_id = $1 AND message_id IS NOT NULL';
  expect(await stack.sql(kept, [owner.teamId])).toEqual([{ text: 'new quince' }]);
});

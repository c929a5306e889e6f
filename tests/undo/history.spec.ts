import { addCards, callTool, newProject } from '../boards/board.ts';
import { uploadFile } from '../imports/importing.ts';
import { startRunStack } from '../runs/studio.ts';

let stack;
let owner;
let member;
let outsider;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
  owner = await stack.newTeam();
  member = await stack.invite(owner);
  outsider = await stack.invite(owner);
});
afterAll(() => stack.stop());

async function historyOf(person, id) {
  const query =
    'query ($id: ID!) { activity(id: $id) { nodes { change { summary } values { before after } } } }';
  return JSON.stringify(await person.query(query, { id }));
}

async function expectPastHidden(id, readers) {
  for (const reader of readers) expect(await historyOf(reader, id)).toContain('Secret');
  expect(await historyOf(outsider, id)).toContain('Later');
  expect(await historyOf(outsider, id)).not.toContain('Secret');
}

it('keeps what a card said in a private project to its members', async () => {
  const project = await newProject(owner, { visibility: 'PRIVATE' });
  const [{ id }] = await addCards(owner, project.id, ['Secret']);
  await owner.mutate('updateCard', { id, title: 'Clean' });
  await owner.mutate('updateProject', {
    id: project.id,
    memberIds: [owner.id, member.id],
    visibility: 'TEAM',
  });
  await owner.mutate('updateCard', { id, title: 'Later' });
  await expectPastHidden(id, [owner, member]);
});

it('keeps what an event said from those who were invited later', async () => {
  const event = { title: 'Secret', start: '2027-03-01T09:00', attendeeIds: [member.id] };
  const { id } = await owner.mutate('createEvent', event);
  await owner.mutate('updateEvent', { id, title: 'Clean', attendeeIds: [member.id, outsider.id] });
  await owner.mutate('updateEvent', { id, title: 'Later' });
  await expectPastHidden(id, [owner, member]);
});

it('keeps a note that is cleaned and shared in one edit', async () => {
  const { id } = await owner.mutate('createNote', {
    title: 'Secret',
    markdown: '',
    visibility: 'PRIVATE',
  });
  await owner.mutate('updateNote', { id, title: 'Clean', visibility: 'TEAM' });
  await owner.mutate('updateNote', { id, title: 'Later' });
  await expectPastHidden(id, [owner]);
});

it('keeps the name that a file had while it was private', async () => {
  const id = await uploadFile(owner, 'Secret.txt', 'Hello');
  await callTool(owner, 'file_update', { changes: [{ id, name: 'Clean.txt', placeId: 'team' }] });
  await callTool(owner, 'file_update', { changes: [{ id, name: 'Later.txt' }] });
  await expectPastHidden(id, [owner]);
});

import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { beginUpload, createFile, keepUpload } from '#libs/contracts';
import { eventually, expectRefusal } from '#libs/testing';
import { addCards, newProject } from '../boards/board.ts';
import { startRunStack } from '../runs/studio.ts';
import { onItems, toolUser } from '../undo/undo.ts';
import { makeFolders, namesIn, open, upload } from './drive.ts';

let stack, owner, member;
beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
  owner = await stack.newTeam();
  member = await stack.invite(owner);
});
afterAll(() => stack.stop());

it("undoes and redoes a run's writing, filing and attaching", async () => {
  const [card] = await addCards(owner, (await newProject(owner)).id, ['Sign']);
  const [drafts] = await makeFolders(owner, ['Drafts']);
  const { id } = await upload(owner, 'plan.txt', 'first', { placeId: drafts });
  const run = toolUser(stack, owner);
  const [shared] = await run.use('folder_create', { paths: ['Shared'], placeId: 'team' });
  await run.use('file_write', { id, text: 'second' });
  await run.use('file_write', { name: 'new.md', text: 'new', placeId: shared.id });
  await run.use('file_attach', { itemId: card.id, fileIds: [id] });
  const changes = [
    { id, name: 'final.txt' },
    { id: drafts, placeId: shared.id },
  ];
  await run.use('file_update', { changes });
  const state = async () => [
    await namesIn(owner, 'team'),
    await namesIn(owner, drafts),
    await open(owner, id),
    await open(member, id),
  ];

  expect((await run.undo()).conflicts).toEqual([]);
  expect(await state()).toEqual([[], ['plan.txt'], 'first', 404]);
  expect(await open(owner, `${id}?version=2`)).toBe('second');
  expect((await run.redo()).conflicts).toEqual([]);
  expect(await state()).toEqual([['Shared/'], ['final.txt'], 'second', 'second']);
});

it('keeps a version that a person saved after the run', async () => {
  const { id } = await upload(owner, 'a.txt', 'first');
  const run = toolUser(stack, owner);
  await run.use('file_write', { id, text: 'second' });
  await upload(owner, 'a.txt', 'third', { versionOf: id });
  expect((await run.undo()).conflicts).toHaveLength(1);
  expect(await open(owner, id)).toBe('third');
});

it('cleans up only the blobs that no version, trash or upload needs', async () => {
  const person = await stack.newTeam();
  const [trashed, purged] = await makeFolders(person, ['trashed', 'purged']);
  const kept = await upload(person, 'a', 'old', { placeId: trashed });
  await upload(person, 'a', 'new', { versionOf: kept.id });
  const lost = await upload(person, 'b', 'erase this', { placeId: purged });
  await upload(person, 'b', 'and this', { versionOf: lost.id });
  const begin = () => person.call(beginUpload, { name: randomUUID(), sizeBytes: 0 });
  const [slow, abandoned] = [await begin(), await begin()];
  const ofTeam = (sql) => stack.sql(`${sql} WHERE team_id = $1`, [person.teamId]);
  await ofTeam("UPDATE workspace.blobs SET touched_at = now() - interval '40 days'");
  await person.call(keepUpload, { blobKey: slow.blobKey });
  const blobCount = async () => (await readdir(stack.env.ROOKERY_BLOB_DIR)).length;
  const before = await blobCount();

  await onItems(person, 'deleteItems', trashed, purged);
  expect(await open(person, kept.id)).toBe(404);
  await onItems(person, 'purgeItems', purged);
  await eventually(async () => expect(await ofTeam('SELECT FROM workspace.blobs')).toHaveLength(3));

  expect(await blobCount()).toBe(before - 2);
  expect((await person.query('{ storage { usedBytes } }')).storage.usedBytes).toBe(6);
  await onItems(person, 'restoreItems', trashed);
  expect([await open(person, `${kept.id}?version=1`), await open(person, kept.id)]).toEqual([
    'old',
    'new',
  ]);
  const finish = ({ blobKey }) => person.call(createFile, { name: 'c', blobKey, sizeBytes: 0 });
  await finish(slow);
  await expectRefusal(finish(abandoned), 'CONFLICT', 'expired');
});

import { Readable } from 'node:stream';
import { strFromU8, unzipSync } from 'fflate';
import { readFile, writeFile } from '#libs/contracts';
import { expectRefusal, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as tools } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { addCards, callTool, newProject } from '../boards/board.ts';
import { makeFolders, namesIn, open, update, upload } from './drive.ts';

let stack, owner, member;
beforeAll(async () => {
  stack = await startStack([gateway, workspace, tools], { ROOKERY_TEAM_STORAGE_MB: '1' });
  owner = await stack.newTeam();
  member = await stack.invite(owner);
});
afterAll(() => stack.stop());

describe('places', () => {
  it("are a person's, a project's or the team's, and a folder takes its contents along", async () => {
    const secret = await newProject(owner, { visibility: 'PRIVATE' });
    const [outer, inner] = await makeFolders(owner, ['Plans', 'Plans/2027']);
    const { id } = await upload(owner, 'a.txt', 'plan', { placeId: inner });
    expect(await namesIn(owner, outer)).toEqual(['2027/']);
    expect(await open(member, id)).toBe(404);

    await update(owner, { id: outer, placeId: 'team' });
    expect([await namesIn(member, inner), await open(member, id)]).toEqual([['a.txt'], 'plan']);
    await expectRefusal(namesIn(await stack.newTeam(), inner), 'NOT_FOUND');

    await update(owner, { id: outer, placeId: secret.id, name: 'Hidden' });
    expect(await namesIn(owner, secret.id)).toEqual(['Hidden/']);
    expect([await open(member, id), await open(member, `zip?ids=${outer}`)]).toEqual([404, 404]);
    await expectRefusal(namesIn(member, inner), 'NOT_FOUND');
    await expectRefusal(upload(member, 'b', 'b', { placeId: inner }), 'NOT_FOUND');
    await expectRefusal(update(member, { id, name: 'mine' }), 'NOT_FOUND');
  });

  it('refuse a cycle, also from two moves at once, and too much nesting', async () => {
    const [a, b] = await makeFolders(owner, ['a', 'b']);
    const moves = [update(owner, { id: a, placeId: b }), update(owner, { id: b, placeId: a })];
    const outcomes = (await Promise.allSettled(moves)).map(({ reason }) => reason?.code ?? 'moved');
    expect(new Set(outcomes)).toEqual(new Set(['INVALID', 'moved']));
    await expectRefusal(makeFolders(owner, ['deep/'.repeat(51)]), 'TOO_LARGE', '50 deep');
  });

  it('stay as they are in an archived project', async () => {
    const { id: placeId } = await newProject(owner);
    const { id } = await upload(owner, 'a.txt', 'kept', { placeId });
    await callTool(owner, 'project_update', { id: placeId, archived: true });
    expect(await open(owner, id)).toBe('kept');
    await expectRefusal(upload(owner, 'b', 'b', { placeId }), 'CONFLICT', 'archived');
    await expectRefusal(update(owner, { id, placeId: 'mine' }), 'CONFLICT', 'archived');
    await expectRefusal(callTool(owner, 'item_delete', { ids: [id] }), 'CONFLICT', 'archived');
  });

  it('are only read by a viewer', async () => {
    const viewer = await stack.invite(owner, 'VIEWER');
    const { id } = await upload(owner, 'rules.txt', 'be kind', { placeId: 'team' });
    expect(await open(viewer, id)).toBe('be kind');
    await expectRefusal(update(viewer, { id, name: 'b' }), 'FORBIDDEN');
    await expectRefusal(makeFolders(viewer, ['a'], 'team'), 'FORBIDDEN');
  });
});

it('keeps every version, and brings one back as the newest', async () => {
  const [placeId] = await makeFolders(owner, ['Drafts']);
  const { id } = await upload(owner, 'a.txt', 'one', { placeId });
  expect((await owner.call(readFile, { id })).text).toBe('one');
  await upload(owner, 'a.txt', 'two', { placeId, replace: 'true' });
  await upload(owner, 'other.txt', 'three', { versionOf: id });
  expect((await owner.call(readFile, { id })).text).toBe('three');
  await update(owner, { id, restoreVersion: 1 });
  const versions = [1, 2, 3, 4, 5].map((number) => open(owner, `${id}?version=${number}`));
  expect(await Promise.all(versions)).toEqual(['one', 'two', 'three', 'one', 404]);
  expect([await namesIn(owner, placeId), await open(owner, id)]).toEqual([['a.txt'], 'one']);
});

it('zips a folder, with every name kept apart and inside it', async () => {
  const [top, inner] = await makeFolders(owner, ['资料', '资料/..', '资料/empty']);
  for (const name of ['تقرير 👍.txt', 'a.txt', 'A.txt', '../../b']) {
    await upload(owner, name, name, { placeId: top });
  }
  await upload(owner, 'c', '', { placeId: inner });
  const response = await owner.fetch(`/files/zip?ids=${top}`);
  expect(response.headers.get('content-disposition')).toContain(encodeURIComponent('资料.zip'));
  const entries = Object.entries(unzipSync(await response.bytes()));
  expect(Object.fromEntries(entries.map(([path, bytes]) => [path, strFromU8(bytes)]))).toEqual({
    '资料/': '',
    '资料/_/': '',
    '资料/_/c': '',
    '资料/empty/': '',
    '资料/تقرير 👍.txt': 'تقرير 👍.txt',
    '资料/a.txt': 'a.txt',
    '资料/A (2).txt': 'A.txt',
    '资料/.._.._b': '../../b',
  });
});

it("lets a card's readers open, but not change, a file attached to it", async () => {
  const project = await newProject(owner);
  const [card] = await addCards(owner, project.id, ['Sign']);
  const { id } = await upload(owner, 'contract.txt', 'terms');
  const attach = (by, detach) =>
    callTool(by, 'file_attach', { itemId: card.id, fileIds: [id], detach });
  await expectRefusal(attach(member), 'NOT_FOUND');
  await attach(owner);
  await attach(owner);
  const dropped = await upload(member, 'scan.txt', 'signed', { attachTo: card.id });
  expect(await open(member, id)).toBe('terms');
  expect(await namesIn(owner, project.id)).toEqual(['scan.txt']);
  const { attachments } = await member.query(
    `{ attachments(itemId: "${card.id}") { id placeId } }`,
  );
  expect(attachments).toEqual([
    { id, placeId: null },
    { id: dropped.id, placeId: project.id },
  ]);
  await expectRefusal(upload(member, 'a', 'forged', { versionOf: id }), 'FORBIDDEN');
  await attach(owner, true);
  expect(await open(member, id)).toBe(404);
});

it('holds a team to its quota, whether or not an upload says its size', async () => {
  const person = await stack.newTeam();
  const half = Buffer.alloc(600_000);
  await upload(person, 'a', half);
  await expectRefusal(upload(person, 'b', half), 'TOO_LARGE', 'no room');
  await expectRefusal(upload(person, 'b', Readable.from([half])), 'TOO_LARGE', 'no room');
  const { storage } = await person.query('{ storage { usedBytes quotaBytes } }');
  expect(storage).toEqual({ usedBytes: 600_000, quotaBytes: 2 ** 20 });
});

describe('an agent', () => {
  it('writes, files and finds a file', async () => {
    const tool = (name, input) => callTool(member, name, input);
    const [folder] = await tool('folder_create', { paths: ['Reports/May'], placeId: 'team' });
    const { id, link } = await tool('file_write', { name: 'draft.md', text: '# 五月' });
    await tool('file_write', { id, text: '# May' });
    await tool('file_update', { changes: [{ id, name: 'may.md', placeId: folder.id }] });
    const listed = { folders: [], files: [{ id, name: 'may.md', bytes: 5, versions: 2 }] };
    expect(await tool('file_list', { placeId: folder.id })).toEqual(listed);
    expect(await tool('file_list', { query: 'MAY.' })).toEqual(listed);
    expect([link, await open(owner, id)]).toEqual([`/file/${id}`, '# May']);
    await expectRefusal(tool('file_write', { name: 'a.pdf', text: 'a' }), 'INVALID', 'not a text');
  });

  it('pages through folders and then files', async () => {
    const [placeId] = await makeFolders(owner, ['Many']);
    const names = Array.from({ length: 51 }, (_, index) => String(100 + index));
    await makeFolders(owner, names, placeId);
    await Promise.all(names.map((name) => upload(owner, name, '', { placeId })));
    const seen = [];
    let after;
    do {
      const page = await callTool(owner, 'file_list', { placeId, after });
      seen.push(...[...page.folders, ...page.files].map(({ name }) => name));
      after = page.after;
    } while (after);
    expect(seen).toEqual([...names, ...names]);
  });

  it('writes once for a key, where all of its audience can read it', async () => {
    const actor = { audience: { kind: 'people', userIds: [owner.id, member.id] } };
    const write = () =>
      owner.call(writeFile, { name: 'n.txt', text: 'hi' }, { actor, key: 'once' });
    const { id } = await write();
    expect((await write()).id).toBe(id);
    expect(await open(member, id)).toBe('hi');
  });
});

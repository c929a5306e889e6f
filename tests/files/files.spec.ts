import { randomBytes } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { readFile, shareFiles } from '#libs/contracts';
import { eventually, expectRefusal, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
let stack, owner;
beforeAll(async () => {
  stack = await startStack([gateway, workspace], { ROOKERY_MAX_FILE_MB: '12' });
  owner = await stack.newTeam();
});
afterAll(() => stack.stop());

const post = (by, name, body, headers = {}) =>
  by.fetch(`/files?name=${encodeURIComponent(name)}`, {
    method: 'POST',
    body,
    headers,
    duplex: 'half',
  });
const upload = async (...args) => (await post(...args)).json();
const download = async (by, id) =>
  Buffer.from(await (await by.fetch(`/files/${id}`)).arrayBuffer());
const failure = async (response) => [response.status, (await response.json()).error.code];
const blobs = async () =>
  (await readdir(stack.env.ROOKERY_BLOB_DIR, { recursive: true })).toSorted();

describe('bytes', () => {
  it.each(['application/json', 'text/plain', 'multipart/form-data; boundary=x', 'nonsense', ''])(
    'come back unchanged when sent as "%s"',
    async (type) => {
      for (const bytes of [randomBytes(100), Buffer.alloc(0), randomBytes(9 * 2 ** 20)]) {
        const { id } = await upload(owner, 'data.bin', bytes, type ? { 'content-type': type } : {});
        expect((await download(owner, id)).equals(bytes)).toBe(true);
      }
    },
  );

  it.each(['季度 报告 (终).txt', '../../a"b;%20.txt', 'تقرير 👍.txt'])(
    'keep the name %s',
    async (name) => {
      const { id } = await upload(owner, name, 'hello');
      const { file } = await owner.query(`{ file(id: "${id}") { name mediaType sizeBytes } }`);
      expect(file).toEqual({ name, mediaType: 'text/plain', sizeBytes: 5 });
      expect((await owner.fetch(`/files/${id}`)).headers.get('content-disposition')).toMatch(
        /^attachment; filename/,
      );
    },
  );

  it.each([
    ['picture.txt', PNG, 'image/png'],
    ['picture.png', 'only words', 'text/plain'],
    ['picture.png', Buffer.from([0, 1, 2, 3, 0, 0, 0, 9, 4]), 'application/octet-stream'],
    ['parcels.csv', 'name,weight\nbox,60\n', 'text/csv'],
    ['main.ts', 'export const one = 1;\n', 'text/plain'],
    ['report', '%PDF-1.7\n1 0 obj\n<< >>\nendobj\n', 'application/pdf'],
  ])('called %s are told by their content (%#)', async (name, bytes, mediaType) => {
    expect(await upload(owner, name, bytes)).toMatchObject({ mediaType });
  });

  it.each([
    ['page.html', '<script>alert(1)</script>'],
    ['logo.svg', '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'],
    ['app.js', 'alert(1)'],
  ])('of %s cannot run in the app', async (name, text) => {
    const { headers } = await owner.fetch(`/files/${(await upload(owner, name, text)).id}`);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-disposition': expect.stringMatching(/^attachment/),
      'content-security-policy': expect.stringMatching(/^sandbox;/),
      'content-type': expect.not.stringContaining('javascript'),
      'x-content-type-options': 'nosniff',
    });
  });

  it.each([
    ['bytes=1-3', 206, 'bcd', 'bytes 1-3/6'],
    ['bytes=-2', 206, 'ef', 'bytes 4-5/6'],
    ['bytes=4-99', 206, 'ef', 'bytes 4-5/6'],
    ['bytes=6-', 416, '', 'bytes */6'],
    ['bytes=nonsense', 200, 'abcdef', null],
  ])('answer the range %s', async (range, ...expected) => {
    const { id } = await upload(owner, 'letters.txt', 'abcdef');
    const response = await owner.fetch(`/files/${id}`, { headers: { range } });
    const { status, headers } = response;
    expect([status, await response.text(), headers.get('content-range')]).toEqual(expected);
  });

  it('have a thumbnail if they are a picture', async () => {
    const thumbnail = async (...file) =>
      owner.fetch(`/files/${(await upload(owner, ...file)).id}/thumbnail`);
    expect((await thumbnail('dot.png', PNG)).headers.get('content-type')).toBe('image/webp');
    expect((await thumbnail('torn.png', PNG.subarray(0, 45))).status).toBe(404);
  });

  it('stay downloadable when they cannot be read, and say why', async () => {
    const { id } = await upload(owner, 'torn.pdf', '%PDF-1.7\ntorn');
    await expectRefusal(owner.call(readFile, { id }), 'INVALID', 'It is damaged');
    const { filePreview } = await owner.query(`{ filePreview(id: "${id}") { problem } }`);
    expect(filePreview.problem).toBe('CORRUPT');
    expect(String(await download(owner, id))).toBe('%PDF-1.7\ntorn');
  });

  it('leave nothing behind when they are refused or cut off', async () => {
    const viewer = await stack.invite(owner, 'VIEWER');
    const before = await blobs();
    const large = Buffer.alloc(13 * 2 ** 20);
    expect(await failure(await post(stack.anonymous(), 'a', 'x'))).toEqual([
      401,
      'UNAUTHENTICATED',
    ]);
    expect(await failure(await post(viewer, 'a', 'x'))).toEqual([403, 'FORBIDDEN']);
    expect(await failure(await post(owner, '', 'x'))).toEqual([400, 'INVALID']);
    expect(await failure(await post(owner, 'a', large))).toEqual([413, 'TOO_LARGE']);
    expect(await failure(await post(owner, 'a', Readable.from([large])))).toEqual([
      413,
      'TOO_LARGE',
    ]);

    const headers = { authorization: `Bearer ${owner.token}` };
    const cutOff = request(`${stack.url}/files?name=a`, { method: 'POST', headers }).on(
      'error',
      () => {},
    );
    cutOff.write('the start');
    const incoming = join(stack.env.ROOKERY_BLOB_DIR, 'incoming');
    await eventually(async () => expect(await readdir(incoming)).toHaveLength(1));
    cutOff.destroy();
    await eventually(async () => expect(await blobs()).toEqual(before));
  });
});

describe('access', () => {
  it('is for the uploader and those it was shared with, until it is deleted', async () => {
    const [author, reader, stranger] = [
      await stack.invite(owner),
      await stack.invite(owner),
      await stack.newTeam(),
    ];
    const { id } = await upload(author, 'plan.txt', 'the plan');
    const remove = (by) => by.query(`mutation { deleteFile(id: "${id}") { name } }`);
    for (const outsider of [owner, reader, stranger]) {
      expect(await failure(await outsider.fetch(`/files/${id}`))).toEqual([404, 'NOT_FOUND']);
      expect(await outsider.call(shareFiles, { ids: [id], userIds: [outsider.id] })).toEqual([]);
      await expectRefusal(remove(outsider), 'NOT_FOUND');
    }
    expect(await failure(await author.fetch('/files/no-such-id'))).toEqual([404, 'NOT_FOUND']);

    await author.call(shareFiles, { ids: [id], userIds: [reader.id, stranger.id] });
    expect(String(await download(reader, id))).toBe('the plan');
    await expectRefusal(stranger.query(`{ file(id: "${id}") { name } }`), 'NOT_FOUND');
    await expectRefusal(remove(reader), 'FORBIDDEN');
    await remove(author);
    expect((await reader.fetch(`/files/${id}`)).status).toBe(404);
    const changes = await stack.sql(
      'SELECT action FROM workspace.changes WHERE entity_id = $1 ORDER BY seq',
      [id],
    );
    expect(changes).toEqual([{ action: 'CREATED' }, { action: 'DELETED' }]);
  });

  it('needs the whole audience of a run', async () => {
    const other = await stack.invite(owner);
    const { id } = await upload(owner, 'pay.txt', 'private');
    const readFor = (audience) => owner.call(readFile, { id }, { actor: { audience } });
    const pair = { kind: 'people', userIds: [owner.id, other.id] };
    await expectRefusal(readFor(pair), 'NOT_FOUND');
    await owner.call(shareFiles, { ids: [id], userIds: pair.userIds });
    expect((await readFor(pair)).text).toBe('private');
    await expectRefusal(readFor({ kind: 'team' }), 'NOT_FOUND');
  });
});

describe('file_read', () => {
  const STAFF = '姓名,部门\r\n张伟,财务\r\n';
  it.each([
    ['gbk', false, STAFF],
    ['utf8', true, STAFF],
    ['utf8', false, STAFF],
    ['utf16le', true, STAFF],
    ['utf16be', true, STAFF],
    ['cp1252', false, 'name,city\nJosé,Zürich\n'],
    ['utf8', false, ''],
  ])('reads %s (BOM: %s), and keeps the original bytes', async (encoding, addBOM, text) => {
    const bytes = Buffer.from(iconv.encode(text, encoding, { addBOM }));
    const { id, mediaType } = await upload(owner, 'staff.csv', bytes);
    expect(mediaType).toBe('text/csv');
    expect(await owner.call(readFile, { id })).toEqual({ name: 'staff.csv', text, next: null });
    const { filePreview } = await owner.query(
      `{ filePreview(id: "${id}") { text sheets { rows } } }`,
    );
    expect(filePreview.text).toBe(text);
    const rows = filePreview.sheets.flatMap((sheet) => sheet.rows);
    expect(rows.join('\n')).toBe(text.trim().replaceAll('\r', ''));
    expect(await download(owner, id)).toEqual(bytes);
  });

  it('gives pages that join up to the whole text', async () => {
    const phrase = fc.string({
      unit: fc.constantFrom('a', ' ', '\n', 'é', '张', '👍'),
      minLength: 1,
    });
    await fc.assert(
      fc.property(phrase, fc.integer({ min: 1, max: 12_000 }), async (part, count) => {
        const text = part.repeat(count);
        const { id } = await upload(owner, 'long.txt', text);
        let read = '';
        for (let offset = 0; offset !== null;) {
          const page = await owner.call(readFile, { id, offset });
          read += page.text;
          offset = page.next;
        }
        return read === text;
      }),
      { seed: 7, numRuns: 6 },
    );
  });

  it('says that other formats have no text', async () => {
    const { id } = await upload(owner, 'logo.png', PNG);
    await expectRefusal(
      owner.call(readFile, { id }),
      'INVALID',
      'logo.png (image/png) has no text',
    );
  });
});

import { mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { DiskStore } from './disk-store.ts';

let root, store;
beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'rookery-blobs-'));
  store = await DiskStore.open(root);
});
afterEach(() => rm(root, { recursive: true }));

const write = (maxBytes) =>
  store.write(Readable.from([Buffer.from('ab'), Buffer.from('cd')]), maxBytes);

it('keeps bytes up to the limit, until they are deleted', async () => {
  const { key, sizeBytes } = await write(4);
  expect([await text(store.read(key)), sizeBytes]).toEqual(['abcd', 4]);
  await store.delete(key);
  await expect(write(3)).rejects.toMatchObject({ code: 'TOO_LARGE' });
  expect(await readdir(root, { recursive: true })).toEqual(['incoming']);
});

it('takes no path for a key', () => {
  expect(() => store.read('../other')).toThrow('GUID');
});

it('removes what a killed process left, but not an upload under way', async () => {
  const incoming = join(root, 'incoming');
  for (const name of ['old', 'new']) await writeFile(join(incoming, name), 'half');
  await utimes(join(incoming, 'old'), 0, 0);
  await store.removeAbandoned();
  expect(await readdir(incoming)).toEqual(['new']);
});

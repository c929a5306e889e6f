import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DiskStore } from './disk-store.ts';
import { behavesAsAStore } from './store.spec.support.ts';

let root, store;
beforeAll(async () => {
  root = await mkdtemp(join(tmpdir(), 'rookery-blobs-'));
  store = await DiskStore.open(root);
});
afterAll(() => rm(root, { recursive: true }));

behavesAsAStore(() => ({
  store,
  unfinished: async () => (await readdir(join(root, 'incoming'))).length,
}));

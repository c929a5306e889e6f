import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { cachedInstall, runCommand } from '#libs/programs';

const program = { name: 'program', label: 'a program' };
let cache: string;

beforeEach(async () => {
  cache = await mkdtemp(join(tmpdir(), 'rookery-cache-'));
  process.env.ROOKERY_CACHE = cache;
  jest.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => rm(cache, { recursive: true }));

it('installs once for callers that arrive together, and then needs no installer', async () => {
  let installs = 0;
  const install = async (folder: string) => {
    installs++;
    await mkdir(folder);
  };

  await Promise.all([cachedInstall(program, install), cachedInstall(program, install)]);

  expect(installs).toBe(1);
  expect(await cachedInstall(program, undefined)).toBe(join(cache, 'program'));
});

it("reports a failed install in the installer's words, and keeps nothing of it", async () => {
  const failing = async (folder: string) => {
    await mkdir(folder);
    await writeFile(join(folder, 'half'), '');
    await runCommand('/bin/sh', ['-c', 'echo no network >&2; exit 1']);
  };

  await expect(cachedInstall(program, failing)).rejects.toThrow('sh failed:\nno network');
  expect(await cachedInstall(program, undefined)).toBeUndefined();

  await cachedInstall(program, (folder) => mkdir(folder));
  expect(await readdir(join(cache, 'program'))).toEqual(['.installed']);
});

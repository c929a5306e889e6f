import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { withLock } from './lock.js';
import { step } from './step.js';

/**
 * @typedef {object} Program
 * @property {string} name Its folder in the cache.
 * @property {string} label What the user sees while it downloads.
 */

function cacheFolder() {
  const { ROOKERY_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(ROOKERY_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'rookery'));
}

/**
 * The program's folder in the shared cache, which `install` fills the first time. Undefined when
 * it is not there and there is no way to install it.
 * @param {Program} program
 * @param {((folder: string) => Promise<void>) | undefined} install
 */
export async function cachedInstall({ name, label }, install) {
  const folder = join(cacheFolder(), name);
  // A marker, not a rename: conda writes the folder's path into what it installs.
  const marker = join(folder, '.installed');
  if (existsSync(marker)) return folder;
  if (!install) return undefined;
  // One lock for all programs, because package managers have shared caches of their own.
  await withLock(join(cacheFolder(), 'lock'), async () => {
    if (existsSync(marker)) return;
    await rm(folder, { recursive: true, force: true });
    await step(`Getting ${label}`, () => install(folder));
    await writeFile(marker, '');
  });
  return folder;
}

import { glob, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cachedInstall, findCommand, runCommand } from '#libs/programs';

/**
 * The folder that a Debian package is unpacked in, without installing it and without root.
 * Undefined when it is not in the cache and this machine has no apt.
 */
export function debianPackage(name: string, label: string): Promise<string | undefined> {
  const install = findCommand('apt-get') ? (folder: string) => unpack(name, folder) : undefined;
  return cachedInstall({ name, label }, install);
}

async function unpack(name: string, folder: string) {
  const cwd = join(folder, 'download');
  await mkdir(join(cwd, 'lists', 'partial'), { recursive: true });
  // Lists of our own: the system's may be missing or stale, and only root can update them.
  const own = ['-o', `Dir::State::Lists=${join(cwd, 'lists')}`, '-o', `Dir::Cache=${cwd}`];
  await runCommand('apt-get', [...own, 'update'], { cwd });
  await runCommand('apt-get', [...own, 'download', name], { cwd });
  for await (const archive of glob('*.deb', { cwd })) {
    await runCommand('dpkg-deb', ['--extract', archive, folder], { cwd });
  }
  await rm(cwd, { recursive: true });
}

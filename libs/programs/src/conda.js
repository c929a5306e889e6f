import { join } from 'node:path';
import { cachedInstall } from './cache.js';
import { findCommand, runCommand } from './commands.js';

export const installCondaAdvice =
  'micromamba (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)';

/**
 * The `bin` folder of these conda-forge packages. Undefined when they are not in the cache and
 * there is no micromamba, mamba or conda on PATH.
 * @param {import('./cache.js').Program & { packages: string[] }} program
 */
export async function condaProgram(program) {
  const conda = findCommand('micromamba', 'mamba', 'conda');
  const create = ['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge'];
  const folder = await cachedInstall(
    program,
    conda === undefined
      ? undefined
      : (prefix) => runCommand(conda, [...create, '--prefix', prefix, ...program.packages]),
  );
  return folder === undefined ? undefined : join(folder, 'bin');
}

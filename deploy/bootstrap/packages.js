import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCommand } from '#libs/programs';
import { packageRoot } from './package-root.js';

/** npm's own record of what it installed, which it writes last. */
const INSTALLED = join(packageRoot, 'node_modules', '.package-lock.json');

/** @type {(text: string) => { packages: Record<string, { version?: string, optional?: boolean }> }} */
const parseLockfile = JSON.parse;

/** @param {string} file */
const packagesIn = (file) => parseLockfile(readFileSync(file, 'utf8')).packages;

/** @type {import('./prepare.js').Chore} */
export const installPackages = {
  label: 'Installing packages',

  isDone() {
    if (!existsSync(INSTALLED)) return false;
    const installed = packagesIn(INSTALLED);
    return Object.entries(packagesIn(join(packageRoot, 'package-lock.json'))).every(
      ([path, { version, optional }]) =>
        path === '' || (installed[path] ? installed[path].version === version : optional),
    );
  },

  run(env) {
    const install = existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
    // No package needs its install script, and Prisma's downloads an engine that we do not use.
    const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
    return runCommand('npm', [...install, ...flags], { cwd: packageRoot, env });
  },
};

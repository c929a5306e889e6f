import { join } from 'node:path';
import { step, withLock } from '#libs/programs';
import { buildServer, buildWeb } from './build.js';
import { isCheckout, packageRoot } from './package-root.js';
import { installPackages } from './packages.js';

/**
 * Work that a checkout needs before it can run.
 * @typedef {object} Chore
 * @property {string} label
 * @property {() => boolean} isDone Quick, and writes nothing.
 * @property {(env: NodeJS.ProcessEnv) => Promise<void>} run
 */

/** What a command can ask for. */
export const NEEDS = {
  packages: [installPackages],
  server: [installPackages, buildServer],
  all: [installPackages, buildServer, buildWeb],
};

/** @param {Chore[]} chores */
export const isPrepared = (chores) => !isCheckout || chores.every((chore) => chore.isDone());

/**
 * Does the chores that are not done. Commands that share a checkout take turns.
 * @param {Chore[]} chores
 * @param {NodeJS.ProcessEnv} env
 */
export async function prepare(chores, env) {
  await withLock(join(packageRoot, '.rookery', 'build-lock'), async () => {
    for (const chore of chores) {
      if (!chore.isDone()) await step(chore.label, () => chore.run(env));
    }
  });
}

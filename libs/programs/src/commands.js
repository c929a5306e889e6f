import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { SetupError } from './setup-error.js';
import { tether } from './tether.js';

/**
 * The path of the first of these commands that is on PATH.
 * @param {string[]} names
 */
export function findCommand(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
}

/**
 * Runs a command quietly. If it fails, the error carries the end of its output.
 * @param {string} command
 * @param {string[]} args
 * @param {Pick<import('node:child_process').SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'>} [options]
 */
export async function runCommand(command, args, options) {
  const child = spawn(command, args, {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  tether(child, 'SIGKILL');
  const output = collectOutput(child.stdout, child.stderr);
  await once(child, 'close');
  if (child.exitCode !== 0) {
    throw new SetupError(`${basename(command)} failed:\n${output().trim()}`);
  }
}

const OUTPUT_TAIL_CHARS = 4000;

/**
 * Returns a function that gives the end of what these streams have carried so far.
 * @param {(import('node:stream').Readable | null)[]} streams
 */
export function collectOutput(...streams) {
  let output = '';
  for (const stream of streams) {
    stream?.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
      output = output.slice(-OUTPUT_TAIL_CHARS) + text;
    });
  }
  return () => output;
}

import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identifyProcess, isRunning, pidOf } from './processes.js';

/** @typedef {{ held: true, release: () => void } | { held: false, holderPid: number }} Attempt */

const ATTEMPTS = 10;
const MAX_BACKOFF_MS = 100;

/**
 * Takes the lock that this folder stands for, or says who has it. A lock dies with its process.
 * @param {string} folder
 * @returns {Promise<Attempt>}
 */
export async function tryLock(folder) {
  let attempt = claim(folder);
  // Claimants that arrive together all step back, so each tries again at a random time.
  for (let count = 1; count < ATTEMPTS && !attempt.held; count++) {
    await sleep(Math.random() * MAX_BACKOFF_MS);
    attempt = claim(folder);
  }
  return attempt;
}

/**
 * Waits for the lock, and holds it during the work.
 * @template T
 * @param {string} folder
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(folder, work) {
  let attempt = await tryLock(folder);
  if (!attempt.held && attempt.holderPid !== process.pid) {
    console.error(`Waiting for process ${attempt.holderPid}, which is doing the same set-up…`);
  }
  while (!attempt.held) attempt = await tryLock(folder);
  try {
    return await work();
  } finally {
    attempt.release();
  }
}

/**
 * Each claimant leaves a ticket and then looks for others, so two can never both find none. Ticket
 * names are never reused, which makes it safe for anyone to clear away a dead process's ticket.
 * @param {string} folder
 * @returns {Attempt}
 */
function claim(folder) {
  const ticket = `${identifyProcess(process.pid)}.${randomUUID()}`;
  const release = () => rmSync(join(folder, ticket), { force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ticket), '');
  for (const other of readdirSync(folder).filter((name) => name !== ticket)) {
    const [identity = ''] = other.split('.');
    if (isRunning(identity)) {
      release();
      return { held: false, holderPid: pidOf(identity) };
    }
    rmSync(join(folder, other), { force: true });
  }
  return { held: true, release };
}

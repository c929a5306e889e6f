import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
const STOP_GRACE_MS = 30_000;

/**
 * Names a running process by id and start time, so that a reused id is never mistaken for it.
 * The name is safe as a file name. Undefined when the process has ended.
 * @param {number} pid
 */
export function identifyProcess(pid) {
  const started = process.platform === 'linux' ? startFromProc(pid) : startFromPs(pid);
  return started === undefined ? undefined : `${pid}-${started.replaceAll(/\W/g, '')}`;
}

/** @param {string} identity From `identifyProcess`. */
export function isRunning(identity) {
  return identifyProcess(pidOf(identity)) === identity;
}

/**
 * Asks a process to stop, kills it if it will not, and resolves when it has ended.
 * @param {string} identity From `identifyProcess`.
 * @param {NodeJS.Signals} signal
 */
export async function stopProcess(identity, signal) {
  const deadlineMs = performance.now() + STOP_GRACE_MS;
  signalProcess(identity, signal);
  while (isRunning(identity)) {
    if (performance.now() > deadlineMs) signalProcess(identity, 'SIGKILL');
    await sleep(POLL_MS);
  }
}

/**
 * @param {string} identity
 * @param {NodeJS.Signals} signal
 */
function signalProcess(identity, signal) {
  try {
    if (isRunning(identity)) process.kill(pidOf(identity), signal);
  } catch (error) {
    if (isRunning(identity)) throw error;
  }
}

/** @param {string} identity */
export function pidOf(identity) {
  return Number.parseInt(identity, 10);
}

/** @param {number} pid */
function startFromProc(pid) {
  let stat;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // Fields 3 and 22 of proc_pid_stat(5). The command name before them may hold spaces.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, ticksSinceBoot] = [fields[0], fields[19]];
  if (state === 'Z') return undefined;
  return `${ticksSinceBoot}_${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')}`;
}

/** @param {number} pid */
function startFromPs(pid) {
  const { status, stdout } = spawnSync('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return status === 0 ? stdout : undefined;
}

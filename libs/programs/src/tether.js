import { spawn } from 'node:child_process';

/**
 * Signals a child, with its process group if it leads one, when this process ends, even by SIGKILL:
 * a shell waits on a pipe that only this process holds open.
 * @param {import('node:child_process').ChildProcess} child
 * @param {NodeJS.Signals} signal
 */
export function tether(child, signal) {
  if (child.pid === undefined) return;
  const script = 'read _; kill -s "$0" -- "-$1" || kill -s "$0" "$1"';
  const watcher = spawn('/bin/sh', ['-c', script, signal.replace('SIG', ''), String(child.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.once('exit', () => watcher.kill('SIGKILL'));
}

import { basename, dirname, join } from 'node:path';
import type { Mount } from '../settings.ts';
import { SANDBOX_UID } from './driver.ts';

/** Who sandboxes are on the host when sandboxd is root. No account has it, PostgreSQL's included. */
export const HOST_UID = 60_900;
export const isRoot = () => process.getuid?.() === 0;

export type Bind = Mount & { writable?: boolean };

const ISOLATION = [
  ['--unshare-all', '--unshare-user', '--disable-userns', '--cap-drop', 'ALL'],
  ['--uid', String(SANDBOX_UID), '--gid', String(SANDBOX_UID), '--hostname', 'sandbox'],
  ['--as-pid-1', '--die-with-parent', '--new-session', '--clearenv'],
].flat();

const bindArguments = (binds: Bind[]) =>
  binds.flatMap(({ source, target, writable }) => [
    writable ? '--bind' : '--ro-bind',
    source,
    target,
  ]);

/** The command line that isolates: `before` and `after` are arguments around the binds. */
export function bubblewrapCommand(
  bwrap: string,
  { before, binds, after }: { before: string[]; binds: Bind[]; after: string[] },
): string[] {
  const isolate = (program: string, from: Bind[]) =>
    [program, ISOLATION, before, bindArguments(from), after].flat();
  if (!isRoot()) return isolate(bwrap, binds);

  // Started by root, a sandbox could write to /proc/sys and would have no limit on processes. So an
  // outer bubblewrap only puts the sources where an ordinary user can reach them, and becomes one.
  const own = { source: dirname(dirname(bwrap)), target: '/tmp/own' };
  const staged = (index: number) => `/tmp/${index}`;
  const staging = binds.map((bind, index) => ({ ...bind, target: staged(index) }));
  return [
    [bwrap, '--dev-bind', '/', '/', '--tmpfs', '/tmp', '--chdir', '/'],
    bindArguments([own, ...staging]),
    ['/usr/bin/setpriv', `--reuid=${HOST_UID}`, `--regid=${HOST_UID}`, '--clear-groups'],
    isolate(
      join(own.target, basename(dirname(bwrap)), basename(bwrap)),
      binds.map((bind, index) => ({ ...bind, source: staged(index) })),
    ),
  ].flat();
}

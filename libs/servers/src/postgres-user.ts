import { stat } from 'node:fs/promises';
import { runCommand, SetupError } from '#libs/programs';
import type { Command } from './supervise.ts';

const NOBODY = 65534;

/** A way to run PostgreSQL, which refuses to run as root. */
export interface PostgresUser {
  command(file: string, args: string[]): Command;
  /** Makes a file or folder this user's own. */
  own(path: string): Promise<void>;
}

function user(ownerId: number | undefined, prefix: string[], ids = {}): PostgresUser {
  return {
    command(program, programArgs) {
      const [file = program, ...args] = [...prefix, program, ...programArgs];
      // A bare environment, so that the user's PG* settings and language do not reach the server.
      return { file, args, cwd: '/', env: { PATH: process.env.PATH }, ...ids };
    },
    async own(path) {
      if (ownerId === undefined || (await stat(path)).uid === ownerId) return;
      await runCommand('chown', ['-R', `${ownerId}:${ownerId}`, path]);
    },
  };
}

/** From the fewest rights to the most. The last two can pass through folders closed to others. */
const WAYS_FOR_ROOT = [
  user(NOBODY, [], { uid: NOBODY, gid: NOBODY }),
  user(0, ['unshare', '--user', `--map-user=${NOBODY}`]),
  // Containers often forbid user namespaces.
  user(NOBODY, [
    'setpriv',
    `--reuid=${NOBODY}`,
    `--regid=${NOBODY}`,
    '--clear-groups',
    '--securebits=+no_setuid_fixup',
    '--inh-caps=+dac_override',
    '--ambient-caps=+dac_override',
  ]),
];

/** The current user or, for root, the first way that can reach both of these folders. */
export async function postgresUser(bin: string, folder: string): Promise<PostgresUser> {
  if (process.getuid?.() !== 0) return user(undefined, []);
  for (const way of WAYS_FOR_ROOT) {
    const probe = ['-c', 'test -x "$0" && test -x "$1"', bin, folder];
    const { file, args, ...options } = way.command('/bin/sh', probe);
    const reached = await runCommand(file, args, options).then(
      () => true,
      () => false,
    );
    if (reached) return way;
  }
  throw new SetupError(
    `PostgreSQL does not run as root, and no other user can reach ${bin} and ${folder}. ` +
      'Run Rookery as an ordinary user, or set ROOKERY_CACHE and ROOKERY_DATA to folders that others may enter.',
  );
}

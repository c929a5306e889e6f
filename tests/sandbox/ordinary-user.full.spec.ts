// Under root, bubblewrap.spec.ts takes root's path. This is the same suite for a user with no rights.
import { chownSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { packagePath } from '#libs/runtime';
import { BubblewrapDriver } from '../../services/sandboxd/src/drivers/bubblewrap.ts';
import { condaSystem } from '../../services/sandboxd/src/drivers/programs.ts';
import { describeDriver, FIRST_USE_MS } from './driver-suite.ts';
import { sandboxdCommand } from './sandboxd-process.ts';

const UID = 60_901;
let cache;

beforeAll(async () => {
  await BubblewrapDriver.open({ ROOKERY_SANDBOX_DIR: 'unused' });
  cache = dirname((await condaSystem()).prefix);
}, FIRST_USE_MS);

/** Root's home is closed to others, so the user gets the three folders through mounts of its own. */
const STAGE = `mount -t tmpfs none /mnt && mkdir /mnt/node /mnt/rookery /mnt/cache &&
mount --bind "$1" /mnt/node && mount --bind "$2" /mnt/rookery && mount --bind "$3" /mnt/cache &&
shift 3 && cd / && exec setpriv --reuid=${UID} --regid=${UID} --clear-groups "$@"`;

function command(env) {
  for (const folder of [env.ROOKERY_BLOB_DIR, env.ROOKERY_SANDBOX_DIR]) {
    mkdirSync(folder, { recursive: true });
    chownSync(folder, UID, UID);
  }
  const folders = [dirname(dirname(process.execPath)), packagePath(), cache];
  const sandboxd = sandboxdCommand(`/mnt/node/bin/${basename(process.execPath)}`, '/mnt/rookery');
  return ['unshare', '--mount', 'sh', '-c', STAGE, '-', ...folders, ...sandboxd];
}

// conda-forge's Node looks for OpenSSL's settings where it was installed, which this user cannot read.
const settings = () => ({ ROOKERY_CACHE: '/mnt/cache', OPENSSL_CONF: '/dev/null' });

describeDriver('bubblewrap', { command, settings });

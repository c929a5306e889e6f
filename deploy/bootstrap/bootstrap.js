import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { tether } from '#libs/programs';
import { environmentFor, findNode } from './node.js';
import { packageRoot } from './package-root.js';
import { isPrepared, prepare } from './prepare.js';

const PARENT_POLL_MS = 100;

/**
 * Runs a command under Node.js 24 in a checkout that has what it needs, and exits as it does.
 * @param {import('./prepare.js').Chore[]} needs
 * @param {string[]} command
 * @param {() => Promise<unknown>} [checkFirst] Can refuse before the user waits for a build.
 */
export async function bootstrap(needs, [file = '', ...args], checkFirst) {
  exitWithNpm();
  const prepared = isPrepared(needs);
  if (!prepared) await checkFirst?.();
  const node = await findNode();
  const env = environmentFor(node);
  if (!prepared) await prepare(needs, env);

  const child = spawn(file === 'node' ? node : file, args, { env, stdio: 'inherit' });
  tether(child, 'SIGKILL');
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  await once(child, 'exit');
  process.exitCode = child.signalCode ? 128 + constants.signals[child.signalCode] : child.exitCode;
}

/** npm passes on the signals that it can catch. After the others, we would run on unseen. */
function exitWithNpm() {
  if (process.env.npm_package_json !== join(packageRoot, 'package.json')) return;
  const npmPid = process.ppid;
  setInterval(() => process.ppid !== npmPid && process.exit(1), PARENT_POLL_MS).unref();
}

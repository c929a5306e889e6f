import { join } from 'node:path';
import { freePort } from '#libs/programs';
import { appendLog } from './log-file.ts';
import type { Instance, NativePlan, RunningServer, ServerKind } from './server.ts';
import { supervise } from './supervise.ts';

const START_ATTEMPTS = 3;

/** Runs a server as a child process on a free loopback port. */
export async function startNative(
  kind: ServerKind,
  instance: Instance,
  plan: NativePlan,
  attempt = 1,
): Promise<RunningServer> {
  const port = await freePort();
  const log = (text: string) => appendLog(join(instance.folder, 'server.log'), text);
  try {
    const server = await supervise({
      ...kind,
      pidFile: join(instance.folder, 'server.pid'),
      command: () => plan(port),
      onSpawn: ({ stdout, stderr }) => [stdout, stderr].forEach((out) => out?.on('data', log)),
      onRestart: instance.onRestart,
    });
    return { url: kind.url(instance.password, `127.0.0.1:${port}`), stop: () => server.stop() };
  } catch (error) {
    // Another program can take the port between our choosing it and the server's listening.
    if (attempt === START_ATTEMPTS) throw error;
    return startNative(kind, instance, plan, attempt + 1);
  }
}

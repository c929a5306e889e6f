import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SetupError } from '#libs/programs';
import { startNative } from './native-server.ts';
import { keptSecret } from './secret.ts';
import type { RunningServer, ServerKind, ServerOptions } from './server.ts';
import { startAll } from './start-all.ts';

export interface Servers {
  /** In the order that the servers were asked for. */
  urls: string[];
  stop: () => Promise<void>;
}

type Wanted = ServerOptions & { kind: ServerKind };

/** Gets and starts these servers on loopback: all of them, or none. */
export async function startServers(wanted: Wanted[]): Promise<Servers> {
  const starters = await chooseSources(wanted);
  const { running, stop } = await startAll(starters.map((start) => start()));
  return { urls: running.map((server) => server.url), stop };
}

async function chooseSources(wanted: Wanted[]) {
  const starters: (() => Promise<RunningServer>)[] = [];
  const missing = new Set<ServerKind>();
  for (const { kind, ...options } of wanted) {
    // Others may pass through, for PostgreSQL's user under root. Everything inside is private.
    await mkdir(options.folder, { recursive: true, mode: 0o711 });
    const password = await keptSecret(join(options.folder, 'password'), 'hex');
    const instance = { ...options, password };
    const plan = await kind.native(instance);
    if (plan) {
      starters.push(() => startNative(kind, instance, plan));
      continue;
    }
    // Loaded only here: testcontainers is slow to import.
    const { hasDocker, startContainer } = await import('./container-server.ts');
    if (await hasDocker()) starters.push(() => startContainer(kind, instance));
    else missing.add(kind);
  }
  if (missing.size > 0) throw new SetupError(installMessage([...missing]));
  return starters;
}

function installMessage(missing: ServerKind[]): string {
  return [
    'Rookery cannot get the servers it needs on this machine. Start Docker, or:',
    ...missing.map((kind) => `  for ${kind.label}, install ${kind.advice}, or set ${kind.setting}`),
  ].join('\n');
}

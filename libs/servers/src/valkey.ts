import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { condaProgram, installCondaAdvice } from '#libs/programs';
import type { ServerKind } from './server.ts';

const MAJOR = 9;
const CONTAINER_CONFIG = '/rookery/valkey.conf';

/** Nothing that Rookery keeps in Valkey needs to survive, so nothing is saved. */
const config = (password: string) => `requirepass ${password}\nsave ""\n`;

export const valkey: ServerKind = {
  label: 'Valkey',
  setting: 'REDIS_URL',
  advice: installCondaAdvice,
  readyText: 'Ready to accept connections',
  stopSignal: 'SIGTERM',
  url: (password, address) => `redis://default:${password}@${address}`,

  async native({ folder, password }) {
    const bin = await condaProgram({
      name: `valkey-${MAJOR}`,
      label: `Valkey ${MAJOR}`,
      packages: [`valkey-server=${MAJOR}`],
    });
    if (bin === undefined) return undefined;
    const configFile = join(folder, 'valkey.conf');
    await writeFile(configFile, config(password), { mode: 0o600 });
    return async (port) => ({
      file: join(bin, 'valkey-server'),
      args: [configFile, '--bind', '127.0.0.1', '--port', String(port)],
      cwd: folder,
      env: {},
    });
  },

  container: async ({ password }) => ({
    image: `valkey/valkey:${MAJOR}`,
    port: 6379,
    command: ['valkey-server', CONTAINER_CONFIG],
    files: { [CONTAINER_CONFIG]: config(password) },
  }),
};

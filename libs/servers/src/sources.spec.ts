import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { nats, postgres, startServers, valkey } from '#libs/servers';

// A machine with no Docker, whatever this one has.
jest.unstable_mockModule('./container-server.ts', () => ({ hasDocker: async () => false }));

let root: string;

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'rookery-sources-'));
  process.env.PATH = root;
  process.env.ROOKERY_CACHE = join(root, 'cache');
  jest.spyOn(console, 'error').mockImplementation(() => {});
});
afterEach(() => rm(root, { recursive: true }));

/** Puts a command on PATH that fails, and shows how it was called. */
const provide = (name: string) =>
  writeFile(join(root, name), '#!/bin/sh\necho "$@" >&2; exit 1', { mode: 0o755 });

it('says in one message what to install when there is no source', async () => {
  const wanted = [postgres, nats, valkey].map((kind) => ({ kind, folder: join(root, kind.label) }));

  const { message } = await startServers(wanted).catch((error) => error);

  expect(message.split('\n')).toEqual([
    expect.stringContaining('Start Docker'),
    expect.stringMatching(/PostgreSQL, install micromamba .* DATABASE_URL/),
    expect.stringMatching(/NATS, install nats-server .* NATS_URL/),
    expect.stringMatching(/Valkey, install micromamba .* REDIS_URL/),
  ]);
});

it.each(['micromamba', 'mamba', 'conda'])(
  "asks %s for the data folder's major version of PostgreSQL, from conda-forge alone",
  async (conda) => {
    await provide(conda);
    await mkdir(join(root, 'data'));
    await writeFile(join(root, 'data', 'PG_VERSION'), '17\n');

    await expect(startServers([{ kind: postgres, folder: root }])).rejects.toThrow(
      /--override-channels -c conda-forge .* postgresql=17 pgvector/,
    );
  },
);

it("prefers the NATS on PATH to Debian's package", async () => {
  await provide('nats-server');
  await provide('apt-get');

  await expect(startServers([{ kind: nats, folder: root }])).rejects.toThrow(
    'NATS did not start: --config',
  );
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '@nats-io/transport-node';
import pg from 'pg';
import { createClient } from 'redis';
import { identifyProcess } from '#libs/programs';
import { nats, postgres, startServers, valkey } from '#libs/servers';
import { eventually } from '#libs/testing';

let root: string;
let started: AsyncDisposableStack;

beforeEach(async () => {
  // Closed to other users, as root's home is.
  root = await mkdtemp(join(tmpdir(), 'rookery-servers-'));
  started = new AsyncDisposableStack();
  started.defer(() => rm(root, { recursive: true }));
});
afterEach(() => started.disposeAsync());

async function start(kind, folder = root, options = {}) {
  const { urls, stop } = await startServers([{ kind, folder, throwAway: true, ...options }]);
  started.defer(stop);
  const pid = Number(await readFile(join(folder, 'server.pid'), 'utf8'));
  return { url: new URL(urls[0]), stop, pid };
}

async function query(url: URL, sql: string) {
  const client = new pg.Client(url.href).on('error', () => {});
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

async function pingNats({ host, username, password }: URL) {
  await (await connect({ servers: host, user: username, pass: password })).close();
}

async function pingValkey(url: URL) {
  const client = createClient({ url: url.href, socket: { reconnectStrategy: false } });
  (await client.on('error', () => {}).connect()).destroy();
}

it.each([
  ['PostgreSQL', postgres, (url: URL) => query(url, 'select 1'), /password authentication/],
  ['NATS', nats, pingNats, /Authorization Violation/],
  ['Valkey', valkey, pingValkey, /WRONGPASS/],
])('%s takes only its own password, which ps does not show', async (_, kind, ping, refusal) => {
  const { url, pid, stop } = await start(kind);

  await ping(url);
  const args = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' });
  expect(args).toContain('127.0.0.1');
  expect(args).not.toContain(url.password);
  url.password = 'wrong';
  await expect(ping(url)).rejects.toThrow(refusal);

  await stop();
  expect(identifyProcess(pid)).toBeUndefined();
});

it('keeps data durably in a folder with a long path, with pgvector and Chinese trigrams', async () => {
  const folder = join(root, "团队's data ".repeat(12));
  const first = await start(postgres, folder, { throwAway: false });
  await query(first.url, 'create extension vector; create extension pg_trgm');
  await query(first.url, "create table kept as select '[1,2]'::vector as v");
  await first.stop();

  const { url } = await start(postgres, folder, { throwAway: false });

  expect(await query(url, 'select v from kept')).toEqual([{ v: '[1,2]' }]);
  expect(await query(url, 'show fsync')).toEqual([{ fsync: 'on' }]);
  expect(await query(url, "select similarity('供应商', '供应商') as s")).toEqual([{ s: 1 }]);
});

it('starts a server that dies again, at the same address', async () => {
  const restarts: string[] = [];
  const { url, pid } = await start(postgres, root, { onRestart: (text) => restarts.push(text) });
  await query(url, 'create table kept as select 1 as n');

  process.kill(pid, 'SIGKILL');

  await eventually(() => expect(restarts[0]).toContain('PostgreSQL ended (SIGKILL)'));
  expect(await eventually(() => query(url, 'select n from kept'))).toEqual([{ n: 1 }]);
});

it('leaves alone a process that has been given the id in a stale pid file', async () => {
  await (await start(postgres)).stop();
  const bystander = spawn('cat');
  await writeFile(join(root, 'server.pid'), `${bystander.pid}\n`);
  await writeFile(join(root, 'server.pid.identity'), `${bystander.pid}-earlier`);
  await writeFile(join(root, 'data', 'postmaster.pid'), `${bystander.pid}\n`);

  const { url } = await start(postgres);

  expect(await query(url, 'select 1 as n')).toEqual([{ n: 1 }]);
  bystander.stdin.end();
  expect(await once(bystander, 'exit')).toEqual([0, null]);
});

it('stops a server that outlived its supervisor before it starts another', async () => {
  const orphan = spawn('cat');
  await writeFile(join(root, 'server.pid.identity'), identifyProcess(orphan.pid));

  const [ended] = await Promise.all([once(orphan, 'exit'), start(nats)]);

  expect(ended).toEqual([null, 'SIGINT']);
});

it('stops the others when one cannot start, and says why', async () => {
  const command = { file: '/bin/sh', args: ['-c', 'echo disk is full >&2'] };
  const broken = { ...valkey, native: async () => async () => command };

  await expect(
    startServers([
      { kind: nats, folder: join(root, 'nats') },
      { kind: broken, folder: join(root, 'broken') },
    ]),
  ).rejects.toThrow('Valkey did not start: disk is full');
  expect(await readFile(join(root, 'nats', 'server.log'), 'utf8')).toContain('Server Exiting');
});

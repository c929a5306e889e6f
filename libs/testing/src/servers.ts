import { randomBytes } from 'node:crypto';
import { jetstreamManager } from '@nats-io/jetstream';
import pg from 'pg';
import { connectNats } from '#libs/runtime';

function fromGlobalSetup(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run the tests with npm test.`);
  return value;
}

export async function withClient<T>(url: string, work: (client: pg.Client) => Promise<T>) {
  const client = new pg.Client(url);
  await client.connect();
  return work(client).finally(() => client.end());
}

/** A new, empty database. It goes with the server when the tests end. */
export async function createDatabase(): Promise<string> {
  const url = new URL(fromGlobalSetup('ROOKERY_TEST_DATABASE_URL'));
  const name = `test_${randomBytes(6).toString('hex')}`;
  await withClient(url.href, (client) => client.query(`CREATE DATABASE ${name}`));
  url.pathname = name;
  return url.href;
}

/** This jest worker's own NATS server, with every stream deleted. */
export async function emptyNats(): Promise<string> {
  const urls = fromGlobalSetup('ROOKERY_TEST_NATS_URLS').split(',');
  const url = urls[Number(process.env.JEST_WORKER_ID) - 1];
  if (!url) throw new Error(`There are NATS servers for only ${urls.length} jest workers.`);
  const nats = await connectNats(url, 'test');
  const { streams } = await jetstreamManager(nats, { timeout: 30_000 });
  for (const name of await Array.fromAsync(streams.names())) await streams.delete(name);
  await nats.close();
  return url;
}

export function redisUrl(): string {
  return fromGlobalSetup('ROOKERY_TEST_REDIS_URL');
}

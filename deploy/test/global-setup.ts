import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
// By path: jest loads this file through Node, where `#libs/servers` means the built copy.
import { nats, postgres, startServers, valkey } from '../../libs/servers/src/index.ts';

declare global {
  /** Jest gives its global set-up and teardown nothing else in common. */
  var stopTestServers: (() => Promise<void>) | undefined;
}

/** Starts throw-away servers for one run of jest. Each worker gets a NATS server to itself. */
export default async function globalSetup({ maxWorkers }: { maxWorkers: number }): Promise<void> {
  const root = await mkdtemp(join(tmpdir(), 'rookery-test-'));
  // Under root, PostgreSQL runs as another user.
  await chmod(root, 0o711);
  const kinds = [postgres, valkey, ...Array.from({ length: maxWorkers }, () => nats)];
  const servers = await startServers(
    kinds.map((kind, index) => ({ kind, folder: join(root, String(index)), throwAway: true })),
  );
  const [databaseUrl, redisUrl, ...natsUrls] = servers.urls;
  process.env.ROOKERY_TEST_DATABASE_URL = databaseUrl;
  process.env.ROOKERY_TEST_REDIS_URL = redisUrl;
  process.env.ROOKERY_TEST_NATS_URLS = natsUrls.join(',');
  globalThis.stopTestServers = async () => {
    await servers.stop();
    await rm(root, { recursive: true });
  };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { condaProgram, freePort } from '#libs/programs';
import { Resources } from '#libs/runtime';
import { eventually } from '#libs/testing';
import { openStore } from './provide-blobs.ts';
import { behavesAsAStore } from './store.spec.support.ts';

const Bucket = 'rookery';
const credentials = { accessKeyId: 'tester', secretAccessKey: 'a test secret' };
const resources = new Resources();
let settings, store, s3;

async function startSeaweed() {
  const packages = ['seaweedfs=4'];
  const bin = await condaProgram({ name: 'seaweedfs-4', label: 'SeaweedFS 4', packages });
  const folder = await mkdtemp(join(tmpdir(), 'rookery-s3-'));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3']) {
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await freePort();
  }
  const flags = {
    ...ports,
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.peers': 'none',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 64,
    'volume.max': 32,
    s3: true,
    's3.port.iceberg': 0,
  };
  const args = Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`);
  const env = {
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  };
  const server = spawn(join(bin, 'weed'), ['server', ...args], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  resources.add({
    close: async () => {
      server.kill('SIGKILL');
      await exited;
      await rm(folder, { recursive: true });
    },
  });
  return `http://127.0.0.1:${ports['s3.port']}`;
}

beforeAll(async () => {
  const endpoint = await startSeaweed();
  s3 = new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });
  resources.add({ close: () => s3.destroy() });
  await eventually(() => s3.createBucket({ Bucket }));
  settings = {
    ROOKERY_S3_BUCKET: Bucket,
    ROOKERY_S3_ENDPOINT: endpoint,
    ROOKERY_S3_REGION: 'us-east-1',
    ROOKERY_S3_ACCESS_KEY_ID: credentials.accessKeyId,
    ROOKERY_S3_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  };
  store = await openStore(settings, resources);
});
afterAll(() => resources.close());

behavesAsAStore(() => ({
  store,
  unfinished: async () => (await s3.listMultipartUploads({ Bucket })).Uploads?.length ?? 0,
}));

it.each([
  [{ ROOKERY_S3_SECRET_ACCESS_KEY: 'wrong' }, 'ROOKERY_S3_BUCKET cannot be used'],
  [{ ROOKERY_S3_BUCKET: 'missing' }, 'ROOKERY_S3_BUCKET cannot be used (NotFound)'],
  [{ ROOKERY_S3_SECRET_ACCESS_KEY: undefined }, 'must be set together'],
])('refuses to start with %j', async (wrong, message) => {
  await expect(openStore({ ...settings, ...wrong }, resources)).rejects.toThrow(message);
});

import type { Provider } from '@nestjs/common';
import { Chores, ConfigError, Resources, SETTINGS } from '#libs/runtime';
import { BlobStore } from './blob-store.ts';
import { DiskStore } from './disk-store.ts';
import type { BlobSettings } from './settings.ts';

const HOUR_MS = 3_600_000;

/** Provides `BlobStore`. The service's settings need `blobSettings`. */
export const provideBlobs: Provider = {
  provide: BlobStore,
  inject: [SETTINGS, Chores, Resources],
  useFactory: async (settings: BlobSettings, chores: Chores, resources: Resources) => {
    const store = await openStore(settings, resources);
    chores.every('upload clean-up', HOUR_MS, () =>
      store.removeAbandoned(new Date(Date.now() - 6 * HOUR_MS)),
    );
    return store;
  },
};

export async function openStore(settings: BlobSettings, resources: Resources): Promise<BlobStore> {
  const { ROOKERY_S3_BUCKET: bucket, ROOKERY_S3_ENDPOINT: endpoint, ROOKERY_BLOB_DIR } = settings;
  if (!bucket) {
    if (endpoint) throw new ConfigError('ROOKERY_S3_ENDPOINT needs ROOKERY_S3_BUCKET.');
    if (!ROOKERY_BLOB_DIR) throw new ConfigError('Set ROOKERY_BLOB_DIR or ROOKERY_S3_BUCKET.');
    return DiskStore.open(ROOKERY_BLOB_DIR).catch((cause: Error) => {
      throw new ConfigError(`ROOKERY_BLOB_DIR cannot be used (${cause.message}).`, { cause });
    });
  }
  const { S3Store } = await import('./s3-store.ts');
  const region = settings.ROOKERY_S3_REGION;
  const options = { bucket, endpoint, region, credentials: credentialsOf(settings) };
  const store = await S3Store.open(options).catch((cause: Error) => {
    const advice = 'Check that it exists, and the other ROOKERY_S3_ settings.';
    throw new ConfigError(`ROOKERY_S3_BUCKET cannot be used (${cause.name}). ${advice}`, { cause });
  });
  resources.add({ close: () => store.close() });
  return store;
}

/** With no key, the AWS SDK finds its own, such as a pod's role. */
function credentialsOf(settings: BlobSettings) {
  const { ROOKERY_S3_ACCESS_KEY_ID: accessKeyId, ROOKERY_S3_SECRET_ACCESS_KEY: secretAccessKey } =
    settings;
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey };
  if (!accessKeyId && !secretAccessKey) return undefined;
  throw new ConfigError(
    'ROOKERY_S3_ACCESS_KEY_ID and ROOKERY_S3_SECRET_ACCESS_KEY must be set together.',
  );
}

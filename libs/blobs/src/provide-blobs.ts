import type { Provider } from '@nestjs/common';
import { Chores, ConfigError, SETTINGS } from '#libs/runtime';
import { BlobStore } from './blob-store.ts';
import { DiskStore } from './disk-store.ts';

/** Provides `BlobStore`. The service's settings need `ROOKERY_BLOB_DIR`. */
export const provideBlobs: Provider = {
  provide: BlobStore,
  inject: [SETTINGS, Chores],
  useFactory: async (settings: { ROOKERY_BLOB_DIR: string }, chores: Chores) => {
    const store = await DiskStore.open(settings.ROOKERY_BLOB_DIR).catch((cause: Error) => {
      throw new ConfigError(`ROOKERY_BLOB_DIR cannot be used (${cause.message}).`, { cause });
    });
    chores.every('upload clean-up', 3_600_000, () => store.removeAbandoned());
    return store;
  },
};

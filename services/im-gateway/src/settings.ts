import { z } from 'zod';
import { blobSettings } from '#libs/blobs';
import { serverUrl, sharedSettings, wholeNumber } from '#libs/runtime';
import { secretSettings } from '#libs/secrets';

export const settings = z.object({
  DATABASE_URL: sharedSettings.DATABASE_URL,
  REDIS_URL: sharedSettings.REDIS_URL,
  ROOKERY_ALLOW_HOSTS: sharedSettings.ROOKERY_ALLOW_HOSTS,
  ...blobSettings,
  ...secretSettings,
  ROOKERY_PORT: wholeNumber(1, 65_535).default(7665),
  ROOKERY_PUBLIC_URL: serverUrl(/^https?$/, 'https://rookery.example.com').optional(),
});
export type Settings = z.infer<typeof settings>;

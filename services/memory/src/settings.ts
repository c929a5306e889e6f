import { z } from 'zod';
import { sharedSettings } from '#libs/runtime';

export const settings = z.object({
  DATABASE_URL: sharedSettings.DATABASE_URL,
  ROOKERY_ALLOW_HOSTS: sharedSettings.ROOKERY_ALLOW_HOSTS,
});
export type Settings = z.infer<typeof settings>;

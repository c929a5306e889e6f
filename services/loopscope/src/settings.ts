import { z } from 'zod';
import { sharedSettings, wholeNumber } from '#libs/runtime';

export const settings = z.object({
  DATABASE_URL: sharedSettings.DATABASE_URL,
  ROOKERY_TRACE_DAYS: wholeNumber(1, 3650).default(30),
});
export type Settings = z.infer<typeof settings>;

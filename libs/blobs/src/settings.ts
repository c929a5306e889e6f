import { z } from 'zod';
import { sharedSettings } from '#libs/runtime';

/** Spread into the settings of a service that provides `provideBlobs`. */
export const blobSettings = {
  ROOKERY_BLOB_DIR: sharedSettings.ROOKERY_BLOB_DIR.optional(),
  ROOKERY_S3_BUCKET: z.string().trim().optional(),
  ROOKERY_S3_ENDPOINT: z
    .url({ protocol: /^https?$/, error: 'must be a URL such as https://s3.example.com' })
    .optional(),
  ROOKERY_S3_REGION: z.string().trim().default('us-east-1'),
  ROOKERY_S3_ACCESS_KEY_ID: z.string().trim().optional(),
  ROOKERY_S3_SECRET_ACCESS_KEY: z.string().trim().optional(),
};
export type BlobSettings = z.infer<z.ZodObject<typeof blobSettings>>;

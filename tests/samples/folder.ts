import { join } from 'node:path';

/** A path inside the folder that `npm run test:samples` was given. */
export function samplePath(...parts) {
  return join(process.env.ROOKERY_SAMPLES, ...parts);
}

import { cmrc, locomo } from './quality.ts';
import { scale } from './scale.ts';
import { vectors } from './vectors.ts';

const NEED_SAMPLES = new Set([locomo, cmrc]);

export const search = {
  parts: { locomo, cmrc, scale, vectors },
  async run(installation, _, parts, { samples, passages = '100000' }) {
    for (const part of parts) {
      if (samples || !NEED_SAMPLES.has(part))
        await part(installation, { samples, passages: Number(passages) });
      else console.log(`search:${part.name} needs --samples FOLDER.`);
    }
  },
};

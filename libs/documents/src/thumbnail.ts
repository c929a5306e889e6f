import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import type { Source } from './read-document.ts';

const PICTURE = /^image\/(png|jpeg|gif|webp|avif|tiff)$/;
const MAX_PICTURE_BYTES = 50 * 2 ** 20;
const MAX_PIXELS = 120_000_000;
const SIDE = 400;
const TIMED_OUT = /timeout: \d+% complete/;

const inTurn = pLimit(2);

function hasThumbnail({ mediaType, sizeBytes }: Omit<Source, 'open'>): boolean {
  return PICTURE.test(mediaType) && sizeBytes <= MAX_PICTURE_BYTES;
}

/** A small WebP of a picture, or null if it can never be drawn. */
export function makeThumbnail(source: Source): Promise<Buffer | null | 'TOO_SLOW'> {
  return inTurn(async () => {
    if (!hasThumbnail(source)) return null;
    const { default: sharp } = await import('sharp');
    return sharp(await buffer(source.open(source.sizeBytes)), { limitInputPixels: MAX_PIXELS })
      .timeout({ seconds: 10 })
      .autoOrient()
      .resize(SIDE, SIDE, { fit: 'inside', withoutEnlargement: true })
      .webp()
      .toBuffer()
      .catch((error: unknown) => (TIMED_OUT.test(String(error)) ? 'TOO_SLOW' : null));
  });
}

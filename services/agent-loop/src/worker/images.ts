import { buffer } from 'node:stream/consumers';
import type { BlobStore } from '#libs/blobs';
import type { StoredFile } from '#libs/contracts';
import type { Image } from '#libs/models';

const READABLE = /^image\/(png|jpeg|gif|webp|avif|tiff)$/;
const MAX_FILE_BYTES = 50 * 1024 * 1024;
/** Providers scale a larger image down to about this anyway. */
const MAX_SIDE = 1568;
/** Small enough to send as it is, at no loss. */
const SMALL_BYTES = 300 * 1024;

export function isImage(file: StoredFile): boolean {
  return file.mediaType.startsWith('image/');
}

/**
 * An attached image in a form that every provider takes, or null if it cannot be read. An image
 * that a provider refused would stay in the history and fail every later request.
 */
export async function imageForModel(blobs: BlobStore, file: StoredFile): Promise<Image | null> {
  if (!READABLE.test(file.mediaType) || file.sizeBytes > MAX_FILE_BYTES) return null;
  const { default: sharp } = await import('sharp');
  try {
    const original = await buffer(blobs.read(file.blobKey));
    const { data, info } = await sharp(original)
      .autoOrient()
      .resize(MAX_SIDE, MAX_SIDE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .jpeg({ quality: 85 })
      .toBuffer({ resolveWithObject: true });
    const asItIs =
      file.mediaType === 'image/png' &&
      original.length <= SMALL_BYTES &&
      Math.max(info.width, info.height) < MAX_SIDE;
    return asItIs
      ? { mediaType: file.mediaType, base64: original.toString('base64') }
      : { mediaType: 'image/jpeg', base64: data.toString('base64') };
  } catch {
    return null;
  }
}

import { extension } from 'mime-types';
import { HEAD_BYTES, mediaTypeOf } from '#libs/documents';
import type { Media, MediaRef } from './adapter.ts';

/** For platforms that do not say what type a download is, and name only files. */
export async function toMedia({ kind, name }: MediaRef, bytes: Buffer): Promise<Media> {
  const mediaType = await mediaTypeOf(bytes.subarray(0, HEAD_BYTES), name ?? '');
  return { kind, name: name || `${kind}.${extension(mediaType) || 'bin'}`, mediaType, bytes };
}

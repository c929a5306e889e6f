import { extname } from 'node:path';
import { extension } from 'mime-types';
import { HEAD_BYTES, mediaTypeOf } from '#libs/documents';
import type { Abilities, Media, MediaRef } from './adapter.ts';

/** Platforms give pictures and recordings no name, and often no type, so the content decides. */
export async function toMedia({ kind, name }: MediaRef, bytes: Buffer): Promise<Media> {
  const found = await mediaTypeOf(bytes.subarray(0, HEAD_BYTES), name ?? '');
  const mediaType = found.replace(/;.*/, '');
  if (name && (kind === 'file' || extname(name))) return { kind, name, mediaType, bytes };
  const ending = mediaType === 'audio/ogg' ? 'ogg' : extension(mediaType) || 'bin';
  return { kind, name: `${name || kind}.${ending}`, mediaType, bytes };
}

/** For a platform that takes as a file whatever it cannot show in place. */
export function anyMediaUpTo(maxBytes: number): Abilities['maxMediaBytes'] {
  return { image: maxBytes, file: maxBytes, voice: maxBytes, video: maxBytes };
}

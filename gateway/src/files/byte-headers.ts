import type { FastifyReply, FastifyRequest } from 'fastify';
import { parse as parseRange } from 'range-parser';
import type { ByteRange } from '#libs/blobs';

/** Pictures that cannot hold a script. Everything else is downloaded, not shown. */
const SHOWN_INLINE = /^image\/(png|jpeg|gif|webp|avif)$/;
/** A browser would run these if a page named one in a script tag, and `self` lets it. */
const RUNNABLE = /javascript|ecmascript|jscript|livescript|\/css$|\/wasm$/;
const ONLY_UNSATISFIABLE = 2;

/** Headers under which uploaded bytes never run in the app's origin. */
export function describeBytes(reply: FastifyReply, name: string, mediaType: string): FastifyReply {
  const disposition = SHOWN_INLINE.test(mediaType) ? 'inline' : 'attachment';
  return reply
    .type(RUNNABLE.test(mediaType) ? 'text/plain' : mediaType)
    .header('content-disposition', `${disposition}; filename*=UTF-8''${encodeParameter(name)}`)
    .header('content-security-policy', "sandbox; default-src 'none'");
}

/** Has the browser ask each time, since access can end, and says whether its copy is current. */
export function isCached(reply: FastifyReply, blobKey: string): boolean {
  void reply.headers({ etag: `"${blobKey}"`, 'cache-control': 'private, no-cache' });
  return reply.request.headers['if-none-match'] === `"${blobKey}"`;
}

/** Undefined for the whole, which also answers several ranges, a malformed one, or a stale If-Range. */
export function rangeAsked(
  { headers }: FastifyRequest,
  blobKey: string,
  sizeBytes: number,
): ByteRange | 'unsatisfiable' | undefined {
  if (!headers.range?.startsWith('bytes=')) return undefined;
  if (headers['if-range'] && headers['if-range'] !== `"${blobKey}"`) return undefined;
  const { code, ranges } = parseRange(sizeBytes, headers.range);
  if (code === ONLY_UNSATISFIABLE && ranges.length === 0 && sizeBytes > 0) return 'unsatisfiable';
  return code === 0 && ranges.length === 1 ? ranges[0] : undefined;
}

/** RFC 8187, which reserves four characters more than a URL does. */
export function encodeParameter(value: string): string {
  return encodeURIComponent(value).replaceAll(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
}

import { fileTypeFromBuffer } from 'file-type';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { lookup } from 'mime-types';
import { clip } from '#libs/contracts';

const HEAD_BYTES = 200_000;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|toml|sql|rtf)$/;
/** Office formats are made of these, and the start of a file does not always say which one it is. */
const CONTAINER_TYPES = new Set(['application/zip', 'application/x-cfb']);

/**
 * What Windows and Excel save in. The rest are left out because they win wrongly: rare code pages on
 * short files, and UTF-16 with no byte-order mark on a stray NUL.
 */
const includeEncodings = [
  'utf-8',
  'utf-8-sig',
  'utf-16',
  'gb18030',
  'big5',
  'cp932',
  'cp949',
  'cp1252',
];

export async function readHead(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    if ((sizeBytes += chunk.length) >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks);
}

/** Null for bytes that are not text. */
export function encodingOf(head: Buffer): string | null {
  const { encoding } = chardet.detect(head, { includeEncodings, compatNames: false });
  return encoding?.replace(/-sig$/, '') ?? null;
}

/** The content decides. The name only tells kinds of text, or of container, apart. */
export async function mediaTypeOf(head: Buffer, name: string): Promise<string> {
  const named = lookup(name) || '';
  if (encodingOf(head)) return TEXT_TYPE.test(named) ? named : 'text/plain';
  const found = (await fileTypeFromBuffer(head))?.mime;
  const nameSaysMore = (!found || CONTAINER_TYPES.has(found)) && named.startsWith('application/');
  return nameSaysMore ? named : (found ?? 'application/octet-stream');
}

/** Holds one page at a time, however large the file is. `next` is null after the last page. */
export async function readPage(
  bytes: AsyncIterable<Buffer>,
  encoding: string,
  offset: number,
  length: number,
) {
  const decoder = iconv.getDecoder(encoding);
  let toSkip = offset;
  let kept = '';
  const keep = (text: string) => {
    kept += text.slice(toSkip);
    toSkip = Math.max(toSkip - text.length, 0);
  };
  for await (const chunk of bytes) {
    keep(decoder.write(chunk));
    if (kept.length > length) break;
  }
  keep(decoder.end() ?? '');
  const text = clip(kept, length);
  return { text, next: kept.length > length ? offset + text.length : null };
}

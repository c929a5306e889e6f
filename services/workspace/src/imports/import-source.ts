import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import iconv from 'iconv-lite';
import { AppError } from '#libs/contracts';
import { encodingOf, readHead } from '../files/file-content.ts';

type Bytes = { name: string; sizeBytes: number; stream(): Readable };

/** A file to import. */
export type ImportSource = Bytes & {
  /** Its first 200 KB or so. */
  head: Buffer;
  /** The same as text. Empty if the file is not text. */
  headText: string;
  /** All of it. TOO_LARGE past the limit. */
  bytes(maxMegabytes: number): Promise<Buffer>;
  /** All of it, in whichever encoding it has. TOO_LARGE past the limit. */
  text(maxMegabytes: number): Promise<string>;
};

export async function openSource(file: Bytes): Promise<ImportSource> {
  const head = await readHead(file.stream());
  const encoding = encodingOf(head);
  const bytes = async (maxMegabytes: number) => {
    if (file.sizeBytes <= maxMegabytes * 2 ** 20) return buffer(file.stream());
    const message = `${file.name} is over the limit of ${maxMegabytes} MB for its format. Split it.`;
    throw new AppError('TOO_LARGE', message);
  };
  return {
    ...file,
    head,
    headText: encoding ? iconv.decode(head, encoding) : '',
    bytes,
    text: async (maxMegabytes) => iconv.decode(await bytes(maxMegabytes), encoding ?? 'utf-8'),
  };
}

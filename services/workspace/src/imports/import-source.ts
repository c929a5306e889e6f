import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { AppError } from '#libs/contracts';
import { decodeText } from '#libs/documents';

const HEAD_BYTES = 200_000;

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
  const bytes = async (maxMegabytes: number) => {
    if (file.sizeBytes <= maxMegabytes * 2 ** 20) return buffer(file.stream());
    const message = `${file.name} is over the limit of ${maxMegabytes} MB for its format. Split it.`;
    throw new AppError('TOO_LARGE', message);
  };
  return {
    ...file,
    head,
    headText: (await decodeText(head)) ?? '',
    bytes,
    text: async (maxMegabytes) => (await decodeText(await bytes(maxMegabytes))) ?? '',
  };
}

async function readHead(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  for await (const chunk of bytes) {
    chunks.push(chunk);
    if ((sizeBytes += chunk.length) >= HEAD_BYTES) break;
  }
  return Buffer.concat(chunks);
}

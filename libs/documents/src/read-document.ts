import { fork } from 'node:child_process';
import { extname } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import pLimit from 'p-limit';
import type { Reading } from './content.ts';
import { DOCX, isText, PDF, PPTX, XLSX } from './media-type.ts';
import type { Job } from './reader-process.ts';

export type Source = {
  mediaType: string;
  sizeBytes: number;
  /** Streams the file's first bytes. */
  open(lengthBytes: number): Readable;
};
type Limits = { timeoutMs: number; memoryMb: number };

const LIMITS: Limits = { timeoutMs: 30_000, memoryMb: 768 };
const MAX_DOCUMENT_BYTES = 100 * 2 ** 20;
const MAX_TEXT_BYTES = 32 * 2 ** 20;
/** Node runs the source as it is under jest, and the compiled file from dist/. */
const READER = new URL(`./reader-process${extname(import.meta.url)}`, import.meta.url);

const inTurn = pLimit(2);

/**
 * Reads a file in a process of its own, so that no document can stall or exhaust the service.
 * What is wrong with the file is a `problem`. It rejects only if the bytes or the process fail.
 */
export async function readDocument(source: Source, limits = LIMITS): Promise<Reading> {
  const { mediaType, sizeBytes } = source;
  const plain = isText(mediaType);
  if (!plain && ![PDF, DOCX, XLSX, PPTX].includes(mediaType)) return { problem: 'UNSUPPORTED' };
  if (!plain && sizeBytes > MAX_DOCUMENT_BYTES) return { problem: 'TOO_LARGE' };
  if (sizeBytes === 0) return plain ? { text: '' } : { problem: 'CORRUPT' };
  const lengthBytes = plain ? Math.min(sizeBytes, MAX_TEXT_BYTES) : sizeBytes;
  return inTurn(async () => {
    const bytes = await buffer(source.open(lengthBytes));
    const partial = lengthBytes < sizeBytes;
    return runReader({ bytes, mediaType, partial, memoryMb: limits.memoryMb }, limits.timeoutMs);
  });
}

function runReader(job: Job, timeoutMs: number): Promise<Reading> {
  const { promise, resolve, reject } = Promise.withResolvers<Reading>();
  const reader = fork(READER, {
    env: { TZ: 'UTC' },
    execArgv: [`--max-old-space-size=${job.memoryMb}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const timer = setTimeout(() => resolve({ problem: 'TOO_SLOW' }), timeoutMs);
  reader.once('message', (reading: Reading) => resolve(reading));
  reader.on('error', reject);
  reader.once('close', (code, signal) => {
    if (signal === 'SIGKILL' || signal === 'SIGABRT') resolve({ problem: 'TOO_LARGE' });
    else reject(new Error(`The document reader ended with ${signal ?? code}.`));
  });
  // A reader that dies before it has the job is reported when it closes.
  reader.send(job, () => {});
  return promise.finally(() => {
    clearTimeout(timer);
    reader.kill('SIGKILL');
  });
}

import { pipeline } from 'node:stream/promises';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { AppError } from '#libs/contracts';
import type { OutboundResponse } from './outbound.ts';

const DECODERS = new Map([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** The whole body, decompressed. TOO_LARGE as soon as it passes `maxBytes`. */
export async function readBody(response: OutboundResponse, maxBytes: number): Promise<Buffer> {
  const { url, headers, body } = response;
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  const collect = async (source: AsyncIterable<Buffer>) => {
    for await (const chunk of source) {
      sizeBytes += chunk.length;
      if (sizeBytes > maxBytes) return;
      chunks.push(chunk);
    }
  };
  const decoder = DECODERS.get(String(headers['content-encoding']).toLowerCase());
  await (decoder ? pipeline(body, decoder(), collect) : collect(body)).catch((error: unknown) => {
    // Leaving a stream early breaks its pipeline.
    if (sizeBytes <= maxBytes) throw error;
  });
  if (sizeBytes <= maxBytes) return Buffer.concat(chunks);
  throw new AppError('TOO_LARGE', `${url.host} sent more than ${maxBytes / 2 ** 20} MB.`);
}

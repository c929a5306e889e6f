import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import { AppError, id } from '#libs/contracts';

export type StoredBlob = { key: string; sizeBytes: number };
/** Both ends are included, as in HTTP. */
export type ByteRange = { start: number; end: number };

/** Immutable bytes under UUID keys. Inject it, and provide `provideBlobs`. */
export abstract class BlobStore {
  /** Resolves once the bytes are durable. Past `maxBytes` it is TOO_LARGE. A failure leaves nothing. */
  async write(
    bytes: AsyncIterable<Uint8Array>,
    maxBytes: number,
    key: string = randomUUID(),
  ): Promise<StoredBlob> {
    let sizeBytes = 0;
    async function* counted() {
      for await (const chunk of bytes) {
        sizeBytes += chunk.length;
        if (sizeBytes > maxBytes) throw tooLarge(maxBytes);
        yield chunk;
      }
    }
    await this.put(id.parse(key), counted());
    return { key, sizeBytes };
  }

  /** The stream fails if there is no such blob. */
  abstract read(key: string, range?: ByteRange): Readable;
  /** Safe to repeat. */
  abstract delete(key: string): Promise<void>;
  /** Removes what a killed process left half written, and has not touched since `before`. */
  abstract removeAbandoned(before: Date): Promise<void>;

  protected abstract put(key: string, bytes: AsyncIterable<Uint8Array>): Promise<void>;
}

export function tooLarge(maxBytes: number): AppError {
  return new AppError('TOO_LARGE', `A file can be at most ${maxBytes / 2 ** 20} MB.`);
}

export function storageFull(): AppError {
  const advice = 'Delete files and empty the trash, or ask the operator for more.';
  return new AppError('TOO_LARGE', `The team's storage has no room for this file. ${advice}`);
}

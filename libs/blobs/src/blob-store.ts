import type { Readable } from 'node:stream';

export type StoredBlob = { key: string; sizeBytes: number };

/** Immutable bytes under keys that the store chooses. Inject it, and provide `provideBlobs`. */
export abstract class BlobStore {
  /** Resolves once the bytes are durable. Past `maxBytes` it is TOO_LARGE. A failure leaves nothing. */
  abstract write(bytes: AsyncIterable<Uint8Array>, maxBytes: number): Promise<StoredBlob>;
  /** The stream fails if there is no such blob. */
  abstract read(key: string): Readable;
  /** Safe to repeat. */
  abstract delete(key: string): Promise<void>;
}

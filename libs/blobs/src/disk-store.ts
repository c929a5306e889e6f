import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { AppError, id } from '#libs/contracts';
import { BlobStore, type StoredBlob } from './blob-store.ts';

const ABANDONED_AFTER_MS = 3_600_000;

/** A blob is written in `incoming/` and then renamed, so a key never names half of one. */
export class DiskStore extends BlobStore {
  readonly #root: string;
  readonly #incoming: string;

  private constructor(root: string) {
    super();
    this.#root = root;
    this.#incoming = join(root, 'incoming');
  }

  static async open(root: string): Promise<DiskStore> {
    const store = new DiskStore(root);
    await mkdir(store.#incoming, { recursive: true, mode: 0o700 });
    return store;
  }

  async write(bytes: AsyncIterable<Uint8Array>, maxBytes: number): Promise<StoredBlob> {
    const key = randomUUID();
    const partial = join(this.#incoming, key);
    try {
      await writeFile(partial, atMost(bytes, maxBytes), { flag: 'wx', mode: 0o600 });
      await sync(partial);
      const { size } = await stat(partial);
      await rename(partial, this.#path(key));
      await sync(this.#root);
      return { key, sizeBytes: size };
    } catch (error) {
      await Promise.all([rm(partial, { force: true }), this.delete(key)]);
      throw error;
    }
  }

  read(key: string): Readable {
    return createReadStream(this.#path(key));
  }

  delete(key: string): Promise<void> {
    return rm(this.#path(key), { force: true });
  }

  /** Removes what a killed process left. Recent files may belong to another process's upload. */
  async removeAbandoned(): Promise<void> {
    for (const name of await readdir(this.#incoming)) {
      const path = join(this.#incoming, name);
      const { mtimeMs } = await stat(path);
      if (Date.now() - mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
    }
  }

  #path(key: string): string {
    return join(this.#root, id.parse(key));
  }
}

export function tooLarge(maxBytes: number): AppError {
  return new AppError('TOO_LARGE', `A file can be at most ${maxBytes / 2 ** 20} MB.`);
}

async function* atMost(bytes: AsyncIterable<Uint8Array>, maxBytes: number) {
  let sizeBytes = 0;
  for await (const chunk of bytes) {
    sizeBytes += chunk.length;
    if (sizeBytes > maxBytes) throw tooLarge(maxBytes);
    yield chunk;
  }
}

async function sync(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

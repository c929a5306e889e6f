import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { id } from '#libs/contracts';
import { BlobStore, type ByteRange } from './blob-store.ts';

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

  protected async put(key: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
    const partial = join(this.#incoming, key);
    try {
      await writeFile(partial, bytes, { flag: 'wx', mode: 0o600 });
      await sync(partial);
      await rename(partial, this.#path(key));
      await sync(this.#root);
    } catch (error) {
      await Promise.all([rm(partial, { force: true }), this.delete(key)]);
      throw error;
    }
  }

  read(key: string, range?: ByteRange): Readable {
    return createReadStream(this.#path(key), range);
  }

  delete(key: string): Promise<void> {
    return rm(this.#path(key), { force: true });
  }

  async removeAbandoned(before: Date): Promise<void> {
    for (const name of await readdir(this.#incoming)) {
      const path = join(this.#incoming, name);
      const { mtime } = await stat(path);
      if (mtime < before) await rm(path, { force: true });
    }
  }

  #path(key: string): string {
    return join(this.#root, id.parse(key));
  }
}

async function sync(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { BlobStore } from '#libs/blobs';
import {
  AppError,
  type Call,
  type copyWithSandbox,
  listArchive,
  type SavedFile,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import type { Sandbox } from '#libs/sandbox';
import { WorkspaceFiles } from '../files/workspace-files.ts';
import { Sandboxes } from './sandboxes.ts';

const MAX_FILE_BYTES = 2 ** 30;
const MAX_FILES_IN = 2000;
const COPIES_AT_ONCE = 4;

type Copy = Call<typeof copyWithSandbox>;

/** Moves files between the workspace and a sandbox. */
@Injectable()
export class CopiesService {
  constructor(
    private readonly sandboxes: Sandboxes,
    private readonly files: WorkspaceFiles,
    private readonly blobs: BlobStore,
    private readonly bus: Bus,
  ) {}

  copy(call: Copy) {
    const { fileIds, paths, id } = call.input;
    if (fileIds.length > 0 === paths.length > 0) {
      throw new AppError('INVALID', 'Give either `fileIds` to copy in, or `paths` to save.');
    }
    if (id && paths.length !== 1)
      throw new AppError('INVALID', '`id` makes a new version of one file. Give one path.');
    return this.sandboxes.within(call, async ({ sandbox, options }) => {
      await sandbox.prepare(options);
      return paths.length > 0
        ? { files: await this.save(call, sandbox) }
        : { copiedIn: await this.copyIn(call, sandbox) };
    });
  }

  /** Gives the names that they have in the working folder. */
  private async copyIn({ actor, input, signal }: Copy, sandbox: Sandbox): Promise<string[]> {
    const { entries } = await this.bus.call(listArchive, { ids: input.fileIds }, { actor });
    const files = entries.flatMap(({ path, blobKey }) => (blobKey ? { path, blobKey } : []));
    if (files.length > MAX_FILES_IN) {
      throw new AppError(
        'TOO_LARGE',
        `At most ${MAX_FILES_IN} files can be copied at once. Upload a zip.`,
      );
    }
    await pLimit(COPIES_AT_ONCE).map(files, ({ path, blobKey }) => {
      signal.throwIfAborted();
      return sandbox.copyIn(path, blobKey);
    });
    return [...new Set(files.map(({ path }) => path.replace(/\/.*/s, '/')))];
  }

  /** All are read before any is saved, so that a wrong path saves nothing. */
  private async save({ actor, key, input }: Copy, sandbox: Sandbox): Promise<SavedFile[]> {
    const { paths, placeId, id } = input;
    const copies: { name: string; blobKey: string }[] = [];
    try {
      for (const path of paths)
        copies.push({
          name: posix.basename(path),
          ...(await sandbox.copyOut(path, MAX_FILE_BYTES)),
        });
      const saved: SavedFile[] = [];
      for (const [index, { name, blobKey }] of copies.entries()) {
        const call = { actor, key: key && `${key}:${index}` };
        saved.push(await this.files.save(call, { name, placeId, id }, this.bytesOf(blobKey)));
      }
      return saved;
    } finally {
      await Promise.all(copies.map(({ blobKey }) => this.blobs.delete(blobKey)));
    }
  }

  /** Opens nothing until it is read, which a refused save never does. */
  private async *bytesOf(blobKey: string): AsyncGenerator<Uint8Array> {
    yield* this.blobs.read(blobKey);
  }
}

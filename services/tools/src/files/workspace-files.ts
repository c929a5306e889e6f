import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { BlobStore } from '#libs/blobs';
import {
  type Actor,
  AppError,
  beginUpload,
  createFile,
  type File,
  getFiles,
  notFound,
  type SavedFile,
  type SaveTarget,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';

const extensionOf = (name: string) => /\.\w+$/.exec(name)?.[0].toLowerCase();

/** How tools read and save workspace files. Workspace checks access, and keeps versions and undo. */
@Injectable()
export class WorkspaceFiles {
  constructor(
    private readonly bus: Bus,
    private readonly blobs: BlobStore,
  ) {}

  /** NOT_FOUND unless the actor's whole audience may read it. */
  async open(actor: Actor, id: string): Promise<File & { open(): Readable }> {
    const [file] = await this.bus.call(getFiles, { ids: [id] }, { actor });
    if (!file) throw notFound('file');
    return { ...file, open: () => this.blobs.read(file.blobKey) };
  }

  /** With no place, only the actor's audience can read it. A repeat of the key saves nothing more. */
  async save(
    { actor, key }: { actor: Actor; key: string | undefined },
    { name, placeId, id }: SaveTarget,
    bytes: Buffer | AsyncIterable<Uint8Array>,
  ): Promise<SavedFile> {
    if (id) await this.requireSameFormat(actor, id, name);
    const target = { name, placeId, versionOf: id };
    const { blobKey, freeBytes } = await this.bus.call(
      beginUpload,
      { ...target, sizeBytes: 0 },
      { actor },
    );
    const stream = Buffer.isBuffer(bytes) ? Readable.from([bytes]) : bytes;
    const { sizeBytes } = await this.blobs.write(stream, freeBytes, blobKey);
    const file = await this.bus.call(createFile, { ...target, blobKey, sizeBytes }, { actor, key });
    return { id: file.id, name: file.name, link: `/file/${file.id}` };
  }

  private async requireSameFormat(actor: Actor, id: string, name: string): Promise<void> {
    const earlier = await this.open(actor, id);
    if (extensionOf(earlier.name) === extensionOf(name)) return;
    const advice = 'Leave `id` out to save a new file.';
    throw new AppError('INVALID', `${name} cannot be a version of ${earlier.name}. ${advice}`);
  }
}

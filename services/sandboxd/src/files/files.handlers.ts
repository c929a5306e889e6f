import { buffer } from 'node:stream/consumers';
import { Controller } from '@nestjs/common';
import { BlobStore } from '#libs/blobs';
import {
  type Call,
  copyIntoSandbox,
  copyOutOfSandbox,
  readSandboxFile,
  writeSandboxFile,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { FilesService } from './files.service.ts';

@Controller()
export class FilesHandlers {
  constructor(
    private readonly files: FilesService,
    private readonly blobs: BlobStore,
  ) {}

  @Handle(copyIntoSandbox)
  async copyIn({ input }: Call<typeof copyIntoSandbox>) {
    await this.files.write(input, () => this.blobs.read(input.blobKey));
    return null;
  }

  @Handle(copyOutOfSandbox)
  async copyOut({ input }: Call<typeof copyOutOfSandbox>) {
    const bytes = this.files.read(input, input.maxBytes);
    const { key, sizeBytes } = await this.blobs.write(bytes, input.maxBytes);
    return { blobKey: key, sizeBytes };
  }

  @Handle(writeSandboxFile)
  async write({ input }: Call<typeof writeSandboxFile>) {
    await this.files.write(input, () => [Buffer.from(input.base64, 'base64')]);
    return null;
  }

  @Handle(readSandboxFile)
  async read({ input }: Call<typeof readSandboxFile>) {
    return { base64: (await buffer(this.files.read(input, input.maxBytes))).toString('base64') };
  }
}

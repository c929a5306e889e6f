import { Controller } from '@nestjs/common';
import {
  beginUpload,
  type Call,
  createFile,
  keepUpload,
  listArchive,
  previewFile,
  readFile,
  readStorage,
  readThumbnail,
  writeFile,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ArchiveService } from './archive.service.ts';
import { BlobLedger } from './blob-ledger.ts';
import { ContentsService } from './contents.service.ts';
import { UploadsService } from './uploads.service.ts';

@Controller()
export class ContentsHandlers {
  constructor(
    private readonly archive: ArchiveService,
    private readonly ledger: BlobLedger,
    private readonly contents: ContentsService,
    private readonly uploads: UploadsService,
  ) {}

  @Handle(beginUpload)
  beginUpload(call: Call<typeof beginUpload>) {
    return this.uploads.begin(call);
  }

  @Handle(keepUpload)
  keepUpload(call: Call<typeof keepUpload>) {
    return this.ledger.keep(call.actor, call.input.blobKey);
  }

  @Handle(createFile)
  createFile(call: Call<typeof createFile>) {
    return this.uploads.create(call);
  }

  @Handle(writeFile)
  writeFile(call: Call<typeof writeFile>) {
    return this.uploads.write(call);
  }

  @Handle(readStorage)
  readStorage(call: Call<typeof readStorage>) {
    return this.ledger.use(call.actor);
  }

  @Handle(readFile)
  readFile(call: Call<typeof readFile>) {
    return this.contents.read(call);
  }

  @Handle(previewFile)
  previewFile(call: Call<typeof previewFile>) {
    return this.contents.preview(call);
  }

  @Handle(readThumbnail)
  readThumbnail(call: Call<typeof readThumbnail>) {
    return this.contents.thumbnail(call);
  }

  @Handle(listArchive)
  listArchive(call: Call<typeof listArchive>) {
    return this.archive.list(call);
  }
}

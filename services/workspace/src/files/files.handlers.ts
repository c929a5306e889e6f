import { Controller } from '@nestjs/common';
import { type Call, createFile, deleteFile, getFiles, readFile, shareFiles } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { FilesService } from './files.service.ts';

@Controller()
export class FilesHandlers {
  constructor(private readonly files: FilesService) {}

  @Handle(createFile)
  createFile(call: Call<typeof createFile>) {
    return this.files.create(call);
  }

  @Handle(getFiles)
  getFiles(call: Call<typeof getFiles>) {
    return this.files.get(call.actor, call.input.ids);
  }

  @Handle(deleteFile)
  deleteFile(call: Call<typeof deleteFile>) {
    return this.files.delete(call);
  }

  @Handle(shareFiles)
  shareFiles(call: Call<typeof shareFiles>) {
    return this.files.share(call);
  }

  @Handle(readFile)
  readFile(call: Call<typeof readFile>) {
    return this.files.read(call);
  }
}

import { Module } from '@nestjs/common';
import { BlobStore, provideBlobs } from '#libs/blobs';
import { Kinds } from '../changes/kinds.ts';
import { WritesModule } from '../changes/writes.module.ts';
import { FilesHandlers } from './files.handlers.ts';
import { fileKind, FilesService } from './files.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [FilesHandlers],
  providers: [provideBlobs, FilesService],
  exports: [FilesService],
})
export class FilesModule {
  constructor(kinds: Kinds, blobs: BlobStore) {
    kinds.add({
      ...fileKind,
      async purging(db, ids) {
        const files = await fileKind.load(db, ids);
        return () => Promise.all(files.map((file) => blobs.delete(file.blobKey)));
      },
    });
  }
}

import { Module } from '@nestjs/common';
import { provideBlobs } from '#libs/blobs';
import { WritesModule } from '../changes/writes.module.ts';
import { FilesHandlers } from './files.handlers.ts';
import { FilesService } from './files.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [FilesHandlers],
  providers: [provideBlobs, FilesService],
  exports: [FilesService],
})
export class FilesModule {}

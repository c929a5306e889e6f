import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { FilesModule } from '../files/files.module.ts';
import { ItemTexts } from './item-texts.ts';
import { SearchHandlers } from './search.handlers.ts';

@Module({
  imports: [WritesModule, FilesModule],
  controllers: [SearchHandlers],
  providers: [ItemTexts],
})
export class SearchModule {}

import { Module } from '@nestjs/common';
import { provideOutbound } from '#libs/outbound';
import { KeyVault } from '#libs/secrets';
import { WritesModule } from '../changes/writes.module.ts';
import { FilesModule } from '../files/files.module.ts';
import { EmbeddingModels } from './embedding-models.ts';
import { ItemTexts } from './item-texts.ts';
import { SearchHandlers } from './search.handlers.ts';

@Module({
  imports: [WritesModule, FilesModule],
  controllers: [SearchHandlers],
  providers: [ItemTexts, EmbeddingModels, KeyVault, provideOutbound],
})
export class SearchModule {}

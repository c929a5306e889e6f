import { Module } from '@nestjs/common';
import { provideOutbound } from '#libs/outbound';
import { KeyVault } from '#libs/secrets';
import { WritesModule } from '../changes/writes.module.ts';
import { ModelTester } from './model-tester.ts';
import { ModelsHandlers } from './models.handlers.ts';
import { ModelsService } from './models.service.ts';
import { Shelves } from './shelves.ts';

@Module({
  imports: [WritesModule],
  controllers: [ModelsHandlers],
  providers: [provideOutbound, KeyVault, Shelves, ModelsService, ModelTester],
})
export class ModelsModule {}

import { Module } from '@nestjs/common';
import { ChangesHandlers } from './changes.handlers.ts';
import { ChangesService } from './changes.service.ts';
import { ItemsService } from './items.service.ts';
import { WritesModule } from './writes.module.ts';

@Module({
  imports: [WritesModule],
  controllers: [ChangesHandlers],
  providers: [ChangesService, ItemsService],
})
export class ChangesModule {}

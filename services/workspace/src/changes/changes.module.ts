import { Module } from '@nestjs/common';
import { LinksModule } from '../links/links.module.ts';
import { TrashModule } from '../trash/trash.module.ts';
import { UndoModule } from '../undo/undo.module.ts';
import { ActivityService } from './activity.service.ts';
import { ChangesHandlers } from './changes.handlers.ts';
import { ChangesService } from './changes.service.ts';
import { ItemsService } from './items.service.ts';
import { WritesModule } from './writes.module.ts';

@Module({
  imports: [WritesModule, LinksModule, TrashModule, UndoModule],
  controllers: [ChangesHandlers],
  providers: [ActivityService, ChangesService, ItemsService],
})
export class ChangesModule {}

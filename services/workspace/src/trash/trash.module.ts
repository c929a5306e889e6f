import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { GoneOwnersHandlers } from './gone-owners.handlers.ts';
import { TrashSweeper } from './trash-sweeper.ts';
import { TrashHandlers } from './trash.handlers.ts';
import { TrashService } from './trash.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [TrashHandlers, GoneOwnersHandlers],
  providers: [TrashService, TrashSweeper],
})
export class TrashModule {}

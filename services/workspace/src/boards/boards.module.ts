import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { BoardReads } from './board-reads.service.ts';
import { CardsHandlers } from './cards.handlers.ts';
import { CardsService } from './cards.service.ts';
import { ColumnsHandlers } from './columns.handlers.ts';
import { ColumnsService } from './columns.service.ts';
import { ProjectsHandlers } from './projects.handlers.ts';
import { ProjectsService } from './projects.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [ProjectsHandlers, ColumnsHandlers, CardsHandlers],
  providers: [BoardReads, ProjectsService, ColumnsService, CardsService],
})
export class BoardsModule {}

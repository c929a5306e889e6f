import { Module } from '@nestjs/common';
import { Kinds } from '../changes/kinds.ts';
import { WritesModule } from '../changes/writes.module.ts';
import { BoardReads } from './board-reads.service.ts';
import { CardsHandlers } from './cards.handlers.ts';
import { CardsService } from './cards.service.ts';
import { ColumnsHandlers } from './columns.handlers.ts';
import { ColumnsService } from './columns.service.ts';
import { ProjectsHandlers } from './projects.handlers.ts';
import { ProjectsService } from './projects.service.ts';
import { cardKind, columnKind, projectKind } from './kinds.ts';

@Module({
  imports: [WritesModule],
  controllers: [ProjectsHandlers, ColumnsHandlers, CardsHandlers],
  providers: [BoardReads, ProjectsService, ColumnsService, CardsService],
})
export class BoardsModule {
  constructor(kinds: Kinds) {
    kinds.add(projectKind, columnKind, cardKind);
  }
}

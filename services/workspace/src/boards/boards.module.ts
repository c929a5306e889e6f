import { Module } from '@nestjs/common';
import { Kinds } from '../changes/kinds.ts';
import { WritesModule } from '../changes/writes.module.ts';
import { BoardReads } from './board-reads.service.ts';
import { CardsHandlers } from './cards.handlers.ts';
import { CardsService } from './cards.service.ts';
import { ColumnsHandlers } from './columns.handlers.ts';
import { ColumnsService } from './columns.service.ts';
import { commentKind } from './comment-rows.ts';
import { CommentsHandlers } from './comments.handlers.ts';
import { CommentsService } from './comments.service.ts';
import { NewCardsService } from './new-cards.service.ts';
import { ProjectsHandlers } from './projects.handlers.ts';
import { ProjectsService } from './projects.service.ts';
import { cardKind, columnKind, projectKind } from './kinds.ts';
import { Teammates } from './teammates.ts';

@Module({
  imports: [WritesModule],
  controllers: [ProjectsHandlers, ColumnsHandlers, CardsHandlers, CommentsHandlers],
  providers: [
    BoardReads,
    ProjectsService,
    ColumnsService,
    CardsService,
    NewCardsService,
    CommentsService,
    Teammates,
  ],
})
export class BoardsModule {
  constructor(kinds: Kinds) {
    kinds.add(projectKind, columnKind, cardKind, commentKind);
  }
}

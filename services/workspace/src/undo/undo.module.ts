import { Module } from '@nestjs/common';
import { WritesModule } from '../changes/writes.module.ts';
import { UndoHandlers } from './undo.handlers.ts';
import { UndoService } from './undo.service.ts';

@Module({ imports: [WritesModule], controllers: [UndoHandlers], providers: [UndoService] })
export class UndoModule {}

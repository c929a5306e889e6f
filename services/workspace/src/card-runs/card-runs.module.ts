import { Module } from '@nestjs/common';
import { Teammates } from '../boards/teammates.ts';
import { WritesModule } from '../changes/writes.module.ts';
import { CardReports } from './card-reports.ts';
import { CardRunsHandlers } from './card-runs.handlers.ts';
import { Dispatcher } from './dispatcher.ts';
import { Triggers } from './triggers.ts';

@Module({
  imports: [WritesModule],
  controllers: [CardRunsHandlers],
  providers: [Triggers, Dispatcher, CardReports, Teammates],
  exports: [CardReports],
})
export class CardRunsModule {}

import { Module } from '@nestjs/common';
import { Kinds } from '../changes/kinds.ts';
import { WritesModule } from '../changes/writes.module.ts';
import { scheduleKind } from './schedule-kind.ts';
import { ScheduleReads } from './schedule-reads.ts';
import { Scheduler } from './scheduler.ts';
import { SchedulesHandlers } from './schedules.handlers.ts';
import { SchedulesService } from './schedules.service.ts';

@Module({
  imports: [WritesModule],
  controllers: [SchedulesHandlers],
  providers: [ScheduleReads, SchedulesService, Scheduler],
})
export class SchedulesModule {
  constructor(kinds: Kinds) {
    kinds.add(scheduleKind);
  }
}

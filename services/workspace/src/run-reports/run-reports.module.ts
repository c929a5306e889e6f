import { Module } from '@nestjs/common';
import { CardRunsModule } from '../card-runs/card-runs.module.ts';
import { RunReportsHandlers } from './run-reports.handlers.ts';
import { RunReportsService } from './run-reports.service.ts';

@Module({
  imports: [CardRunsModule],
  controllers: [RunReportsHandlers],
  providers: [RunReportsService],
})
export class RunReportsModule {}

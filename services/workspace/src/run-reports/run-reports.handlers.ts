import { Controller } from '@nestjs/common';
import { type Call, reportRun } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { RunReportsService } from './run-reports.service.ts';

@Controller()
export class RunReportsHandlers {
  constructor(private readonly reports: RunReportsService) {}

  @Handle(reportRun)
  report({ actor, input }: Call<typeof reportRun>) {
    return this.reports.take(actor, input);
  }
}

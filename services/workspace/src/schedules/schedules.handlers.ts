import { Controller } from '@nestjs/common';
import {
  type Call,
  getSchedules,
  listFirings,
  listSchedules,
  previewTiming,
  saveSchedules,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ScheduleReads } from './schedule-reads.ts';
import { SchedulesService } from './schedules.service.ts';

@Controller()
export class SchedulesHandlers {
  constructor(
    private readonly reads: ScheduleReads,
    private readonly schedules: SchedulesService,
  ) {}

  @Handle(getSchedules)
  get({ actor, input }: Call<typeof getSchedules>) {
    return this.reads.get(actor, input.ids);
  }

  @Handle(listSchedules)
  list(call: Call<typeof listSchedules>) {
    return this.reads.list(call);
  }

  @Handle(listFirings)
  firings({ actor, input }: Call<typeof listFirings>) {
    return this.reads.firings(actor, input.scheduleIds);
  }

  @Handle(saveSchedules)
  save(call: Call<typeof saveSchedules>) {
    return this.schedules.save(call);
  }

  @Handle(previewTiming)
  preview({ actor, input }: Call<typeof previewTiming>) {
    return this.schedules.preview(actor, input);
  }
}

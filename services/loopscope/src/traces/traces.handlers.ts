import { Controller } from '@nestjs/common';
import {
  type Call,
  getDashboard,
  getTrace,
  getTraceChoices,
  listSpans,
  listTraceGroups,
  listTraces,
  searchTraces,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Dashboards } from './dashboards.ts';
import { TraceLists } from './trace-lists.ts';
import { TraceReader } from './trace-reader.ts';

@Controller()
export class TracesHandlers {
  constructor(
    private readonly reader: TraceReader,
    private readonly lists: TraceLists,
    private readonly dashboards: Dashboards,
  ) {}

  @Handle(listSpans)
  spans({ actor, input }: Call<typeof listSpans>) {
    return this.reader.spansOfRun(actor, input.runId);
  }

  @Handle(getTrace)
  get({ actor, input }: Call<typeof getTrace>) {
    return this.reader.get(actor, input.id);
  }

  @Handle(listTraces)
  list(call: Call<typeof listTraces>) {
    return this.lists.traces(call);
  }

  @Handle(listTraceGroups)
  groups(call: Call<typeof listTraceGroups>) {
    return this.lists.groups(call);
  }

  @Handle(getTraceChoices)
  choices({ actor }: Call<typeof getTraceChoices>) {
    return this.lists.choices(actor);
  }

  @Handle(searchTraces)
  search(call: Call<typeof searchTraces>) {
    return this.lists.search(call);
  }

  @Handle(getDashboard)
  dashboard(call: Call<typeof getDashboard>) {
    return this.dashboards.get(call);
  }
}

import { Controller } from '@nestjs/common';
import { type Call, type EndedSpan, listSpans, spansEnded } from '#libs/contracts';
import { Consume, Handle } from '#libs/runtime';
import { SpansService } from './spans.service.ts';

@Controller()
export class SpansHandlers {
  constructor(private readonly spans: SpansService) {}

  @Consume(spansEnded, { name: 'spans' })
  store({ service, spans }: { service: string; spans: (EndedSpan | null)[] }) {
    return this.spans.store(service, spans);
  }

  @Handle(listSpans)
  listSpans({ actor, input }: Call<typeof listSpans>) {
    return this.spans.ofRun(actor, input.runId);
  }
}

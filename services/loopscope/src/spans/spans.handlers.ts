import { Controller } from '@nestjs/common';
import { type SpanBatch, spansEnded } from '#libs/contracts';
import { Consume, Log } from '#libs/runtime';
import { Exporter, UNTIL_EXPIRED } from '../otlp/exporter.ts';
import { Summariser } from '../traces/summariser.ts';
import { SpanStore } from './span-store.ts';

@Controller()
export class SpansHandlers {
  constructor(
    private readonly store: SpanStore,
    private readonly summariser: Summariser,
    private readonly exporter: Exporter,
    private readonly log: Log,
  ) {}

  /** The batch stays in the stream until all of this is done, and each step is safe to repeat. */
  @Consume(spansEnded, { name: 'spans', maxAttempts: UNTIL_EXPIRED })
  async take({ service, spans: received, runIds }: SpanBatch): Promise<void> {
    const spans = received.flatMap((span) => (span ? { ...span, service } : []));
    const dropped = received.length - spans.length;
    if (dropped > 0) this.log.warn({ from: service, dropped }, 'dropped malformed spans');
    await this.store.store(spans);
    await this.summariser.catchUp(runIds, spans);
    await this.exporter.queue(spans);
  }
}

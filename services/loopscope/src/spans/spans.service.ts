import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  type Actor,
  type EndedSpan,
  getRuns,
  notFound,
  type Span,
  spanKeys,
} from '#libs/contracts';
import { Bus, Chores, InjectSettings, Log } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { Db } from '../db.ts';
import type { Settings } from '../settings.ts';
import { pack, roundMs, type StoredSpan, unpack } from './packing.ts';

const MAX_SPANS = 10_000;
const PRUNE_SIZE = 10_000;

@Injectable()
export class SpansService implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly chores: Chores,
    private readonly log: Log,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('trace retention', 3_600_000, () => this.prune());
  }

  async store(service: string, received: (EndedSpan | null)[]): Promise<void> {
    const spans = received.filter((span) => span !== null);
    const dropped = received.length - spans.length;
    if (dropped > 0) this.log.warn({ from: service, dropped }, 'dropped malformed spans');
    const traces = Map.groupBy(spans, (span) => span.traceId);
    const batches = [...traces.values()];
    await this.postgres.query(
      `INSERT INTO loopscope.span_batches (trace_id, first_span_id, packed)
       SELECT trace_id, ('x' || span_id)::bit(64)::bigint, packed
       FROM unnest($1::uuid[], $2::text[], $3::bytea[]) AS batch(trace_id, span_id, packed)
       ON CONFLICT DO NOTHING`,
      [
        [...traces.keys()],
        batches.map(([first]) => first?.id),
        batches.map((batch) => pack(service, batch)),
      ],
    );
  }

  async ofRun(actor: Actor, runId: string): Promise<Span[]> {
    const [run] = await this.bus.call(getRuns, { ids: [runId] }, { actor });
    if (!run) throw notFound('run');
    if (!run.stepsVisible) return [];
    const batches = await this.db.spanBatch.findMany({
      where: { traceId: run.traceId },
      select: { packed: true },
      orderBy: { receivedAt: 'asc' },
      take: MAX_SPANS,
    });
    const stored = batches.flatMap((batch) => unpack(batch.packed));
    const spans = [...new Map(stored.map((span) => [span.id, span])).values()]
      .toSorted((a, b) => a.startMs - b.startMs || b.durationMs - a.durationMs)
      .slice(0, MAX_SPANS);
    return spans.map((span) => toSpan(span, spans[0] ?? span));
  }

  /** In steps, so that no statement runs long after the setting is lowered. */
  private async prune(): Promise<void> {
    const before = new Date(Date.now() - this.settings.ROOKERY_TRACE_DAYS * 86_400_000);
    const where = { receivedAt: { lt: before } };
    while (!this.chores.signal.aborted) {
      const { count } = await this.db.spanBatch.deleteMany({ where, limit: PRUNE_SIZE });
      if (count < PRUNE_SIZE) return;
    }
  }
}

function toSpan({ startMs, ...span }: StoredSpan, first: StoredSpan): Span {
  const whole = (key: string) => {
    const value = span.attributes[key];
    return Number.isSafeInteger(value) ? Number(value) : null;
  };
  const offsetMs = roundMs(startMs - first.startMs);
  return { ...span, offsetMs, round: whole(spanKeys.round), call: whole(spanKeys.call) };
}

import { Injectable } from '@nestjs/common';
import {
  type Actor,
  getRunDigests,
  getRuns,
  hasRole,
  id as idField,
  notFound,
  type Span,
  spanKeys,
  type Trace,
  trace as traceSchema,
  type TraceDetail,
} from '#libs/contracts';
import { Bus, InjectSettings } from '#libs/runtime';
import type { Settings } from '../settings.ts';
import { amountOf, kindOf, withoutAfterwork } from '../spans/attributes.ts';
import { roundMs } from '../spans/packing.ts';
import { daysAgoMs } from '../spans/retention.ts';
import { SpanStore } from '../spans/span-store.ts';
import { Tempo } from '../tempo/tempo.ts';
import { type OwnedSpan, partOf, withOpenEnds } from './run-spans.ts';
import { summariseRun } from './summary.ts';
import { splitTime } from './time-split.ts';
import { TraceLists } from './trace-lists.ts';

const MAX_SPANS = 10_000;
const MAX_RUNS = 500;

@Injectable()
export class TraceReader {
  constructor(
    private readonly store: SpanStore,
    private readonly lists: TraceLists,
    private readonly tempo: Tempo,
    private readonly bus: Bus,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  async get(actor: Actor, id: string): Promise<TraceDetail> {
    const outside = await this.lists.outside(actor, id);
    return outside ? this.ofOutside(outside) : this.ofRun(actor, id);
  }

  async spansOfRun(actor: Actor, id: string): Promise<Span[]> {
    const [run] = await this.bus.call(getRuns, { ids: [id] }, { actor });
    if (!run) throw notFound('run');
    return run.stepsVisible ? (await this.ofRun(actor, id)).spans : [];
  }

  private async ofRun(actor: Actor, id: string): Promise<TraceDetail> {
    const [[run], own] = await Promise.all([
      this.bus.call(getRunDigests, { ids: [id] }),
      this.readable(actor, [id]),
    ]);
    const isAdmin = hasRole(actor, 'ADMIN');
    const timingsOnly = own.length === 0;
    if (run?.teamId !== actor.teamId || (timingsOnly && !isAdmin)) throw notFound('run');
    const { spans: whole, cut, source } = await this.load(run.traceId, run.createdAt);
    const part = partOf(id, whole);
    const spans = withOpenEnds(run, part, Date.now(), await this.openRuns(id, part));
    const started = new Set(spans.flatMap(({ runId }) => (runId === id ? [] : (runId ?? []))));
    const readable = new Set([...own, ...(await this.readable(actor, [...started]))]);
    const shown = spans.flatMap((span) => {
      if (readable.has(span.runId ?? id)) return span;
      return isAdmin ? { ...span, attributes: {}, kind: kindOf(span) } : [];
    });
    return {
      // The contract's schema keeps only what a caller may have of a summary.
      trace: traceSchema.parse({ ...summariseRun(run, whole), outside: false, timingsOnly }),
      timeSplit: splitTime(withoutAfterwork(spans).filter(({ runId }) => (runId ?? id) === id)),
      ...firstOf(shown, cut),
      source,
    };
  }

  private async ofOutside(trace: Trace): Promise<TraceDetail> {
    const { spans, cut, source } = await this.load(trace.id.replaceAll('-', ''), trace.startedAt);
    const shown = spans.map((span) => {
      if (!trace.timingsOnly) return { ...span, runId: null };
      // An outside span's name can be any text.
      const kind = kindOf(span);
      return { ...span, runId: null, kind, name: kind.toLowerCase(), attributes: {} };
    });
    return { trace, timeSplit: splitTime(spans), ...firstOf(shown, cut), source };
  }

  private async load(traceId: string, startedAt: string) {
    const local = (await this.store.read([traceId]))(traceId);
    const isOld = Date.parse(startedAt) < daysAgoMs(this.settings.ROOKERY_TRACE_DAYS);
    const kept = isOld && this.tempo.configured ? await this.tempo.trace(traceId) : [];
    if (kept.length > local.spans.length)
      return { spans: kept, cut: false, source: 'TEMPO' as const };
    return {
      ...local,
      source: isOld && local.spans.length === 0 ? ('EXPIRED' as const) : ('LOCAL' as const),
    };
  }

  /** The other runs that have a span open. */
  private async openRuns(ownId: string, spans: OwnedSpan[]) {
    const ids = askable(
      spans.flatMap(({ open, runId }) => (open && runId !== ownId ? (runId ?? []) : [])),
    );
    return ids.length > 0 ? this.bus.call(getRunDigests, { ids }) : [];
  }

  private async readable(actor: Actor, runIds: string[]): Promise<string[]> {
    const ids = askable(runIds);
    const runs = ids.length > 0 ? await this.bus.call(getRuns, { ids }, { actor }) : [];
    return runs.filter((run) => run.stepsVisible).map((run) => run.id);
  }
}

function askable(runIds: string[]): string[] {
  return [...new Set(runIds)].filter((id) => idField.safeParse(id).success).slice(0, MAX_RUNS);
}

function firstOf(all: (OwnedSpan & { kind?: Span['kind'] })[], cut: boolean) {
  const firstMs = all.reduce((first, span) => Math.min(first, span.startMs), Infinity);
  const spans = all.slice(0, MAX_SPANS).map(({ startMs, ...span }): Span => ({
    ...span,
    kind: span.kind ?? kindOf(span),
    offsetMs: roundMs(startMs - firstMs),
    durationMs: roundMs(span.durationMs),
    round: amountOf(span, spanKeys.round),
    call: amountOf(span, spanKeys.call),
  }));
  return { spans, truncated: cut || all.length > MAX_SPANS };
}

import type { SpanFragment } from '../generated/graphql.ts';

/** Of the time that is not spent waiting for people. */
const MAX_WAIT_SHARE = 0.25;

export interface TimeAxis {
  totalMs: number;
  isShortened: boolean;
  /** Where a moment is drawn, from 0 to 1. */
  place: (offsetMs: number) => number;
}

/** A person can take hours, which would leave every other bar a sliver, so long waits for one are drawn short. */
export function timeAxis(spans: SpanFragment[]): TimeAxis {
  const totalMs = spans.reduce((end, span) => Math.max(end, span.offsetMs + span.durationMs), 1);
  const waits: { fromMs: number; toMs: number }[] = [];
  for (const { kind, name, offsetMs, durationMs } of spans) {
    if (kind !== 'WAIT' || name !== 'wait person') continue;
    const fromMs = Math.max(offsetMs, waits.at(-1)?.toMs ?? 0);
    if (offsetMs + durationMs > fromMs) waits.push({ fromMs, toMs: offsetMs + durationMs });
  }
  const waitedBy = (ms: number) =>
    waits.reduce((sum, { fromMs, toMs }) => sum + Math.max(Math.min(ms, toMs) - fromMs, 0), 0);
  const waitedMs = waitedBy(totalMs);
  const keptMs = Math.min(waitedMs, Math.max(totalMs - waitedMs, 1) * MAX_WAIT_SHARE);
  const cut = waitedMs > 0 ? 1 - keptMs / waitedMs : 0;
  return {
    totalMs,
    isShortened: cut > 0,
    place: (ms) => (ms - cut * waitedBy(ms)) / (totalMs - cut * waitedMs),
  };
}

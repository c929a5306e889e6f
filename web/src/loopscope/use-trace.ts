import { useCallback, useEffect } from 'react';
import { query } from '../api/client.ts';
import { errorCode } from '../api/errors.ts';
import {
  type SpanSource,
  TraceDocument,
  type TraceQuery,
  UntracedRunDocument,
} from '../generated/graphql.ts';
import { refresh, useLoad } from '../live/use-load.ts';
import { isActive } from '../runs/run-progress.ts';

/** It has no `source` while LoopScope or Tempo is down. */
export type Detail = Omit<TraceQuery['trace'], 'source'> & { source?: SpanSource };

const POLL_MS = 1000;
const SLOW_POLL_MS = 5000;
/** Spans arrive after they end, so a run that has just ended is still read for this long. */
const SETTLE_MS = 5000;

/** How soon to read a trace again, if at all. A run that it started may outlast it. */
function pauseFor({ trace, spans, source }: Detail): number | undefined {
  if (source !== 'LOCAL') return source ? undefined : SLOW_POLL_MS;
  if (isActive(trace.status)) return trace.status === 'WAITING' ? SLOW_POLL_MS : POLL_MS;
  const endedMs = Date.parse(trace.startedAt) + (trace.durationMs ?? 0);
  if (Math.abs(Date.now() - endedMs) < SETTLE_MS) return POLL_MS;
  const isWhole = trace.outside || spans.some((span) => span.kind === 'AGENT');
  return isWhole && !spans.some((span) => span.open) ? undefined : SLOW_POLL_MS;
}

/** What the step log alone can give, which is enough to inspect and replay the run. */
async function withoutSpans(id: string, cause: unknown): Promise<Detail> {
  if (errorCode(cause) !== 'UNAVAILABLE') throw cause;
  const { run } = await query(UntracedRunDocument, { id }).catch(() => ({ run: null }));
  if (!run?.stepsVisible) throw cause;
  const { status, user, usage, roundCount, createdAt: startedAt, endedAt } = run;
  const durationMs = endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : null;
  const trace = {
    id,
    run,
    status,
    user,
    roundCount,
    startedAt,
    durationMs,
    usage,
    agentName: run.agent.name,
    models: run.model ? [run.model] : [],
    channel: '',
    name: null,
    outside: false,
    timingsOnly: false,
  };
  const timeSplit = { queueMs: 0, modelMs: 0, toolsMs: 0, peopleMs: 0, ownMs: 0 };
  return { trace, spans: [], truncated: false, timeSplit };
}

export function useTrace(id: string) {
  const topic = `trace:${id}`;
  const result = useLoad(
    topic,
    useCallback(async () => {
      const detail = await query(TraceDocument, { id }).then<Detail, Detail>(
        ({ trace }) => trace,
        (cause: unknown) => withoutSpans(id, cause),
      );
      return { ...detail, pauseMs: pauseFor(detail) };
    }, [id]),
  );
  const pauseMs = result.data?.pauseMs;
  useEffect(() => {
    const poll = pauseMs && setInterval(() => refresh(topic), pauseMs);
    return () => clearInterval(poll);
  }, [topic, pauseMs]);
  return result;
}

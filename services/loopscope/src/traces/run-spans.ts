import { hasEnded, type RunDigest, spanKeys } from '#libs/contracts';
import { endOf, kindOf, textOf } from '../spans/attributes.ts';
import type { StoredSpan } from '../spans/packing.ts';
import { callOf } from './summary.ts';

export type OwnedSpan = StoredSpan & { runId: string | null };

/**
 * One run's part of a trace: its spans, those of the runs that it started, and for the first run
 * also what came before any. A span is its run's if it, or its nearest ancestor that names one, does.
 */
export function partOf(runId: string, trace: StoredSpan[]): OwnedSpan[] {
  const spans = withOwners(underTheirCalls(trace));
  const byId = new Map<string | null, OwnedSpan>(spans.map((span) => [span.id, span]));
  const starters = new Map<string | null, string>();
  for (const span of spans) {
    const starter =
      textOf(span, spanKeys.startedBy)?.split(':')[0] ?? byId.get(span.parentId)?.runId;
    if (starter && starter !== span.runId) starters.set(span.runId, starter);
  }
  const included = new Set<string | null>([runId]);
  for (const parent of included) {
    for (const [child, starter] of starters) if (starter === parent) included.add(child);
  }
  if (!starters.has(runId)) included.add(null);
  return spans.filter((span) => included.has(span.runId));
}

function underTheirCalls(spans: StoredSpan[]): StoredSpan[] {
  const calls = new Map(spans.map((span) => [callOf(span), span.id]));
  return spans.map((span) => {
    const startedBy = textOf(span, spanKeys.startedBy);
    const parentId = startedBy && calls.get(startedBy);
    return parentId ? { ...span, parentId } : span;
  });
}

function withOwners(spans: StoredSpan[]): OwnedSpan[] {
  const owned = spans.map((span) => ({ ...span, runId: textOf(span, spanKeys.runId) }));
  const childrenOf = Map.groupBy(owned, ({ parentId }) => parentId);
  const known = owned.filter(({ runId }) => runId);
  for (const parent of known) {
    for (const child of childrenOf.get(parent.id) ?? []) {
      if (child.runId) continue;
      child.runId = parent.runId;
      known.push(child);
    }
  }
  return owned;
}

/**
 * An open span lasts until now or its own run's end, unless another worker took over: then it ends
 * where the takeover begins. A wait that no worker has ended yet is added.
 */
export function withOpenEnds(
  run: RunDigest,
  spans: OwnedSpan[],
  nowMs: number,
  started: RunDigest[] = [],
): OwnedSpan[] {
  const lastMs = ({ endedAt }: RunDigest) => (endedAt === null ? nowMs : Date.parse(endedAt));
  const endMs = lastMs(run);
  const takeovers = spans.filter((span) => span.attributes[spanKeys.wait] === 'takeover');
  const closed = spans.map((span) => {
    if (!span.open) return span;
    const takeover = takeovers.find(
      (each) => each.runId === span.runId && endOf(each) > span.startMs + 1,
    );
    const untilMs = takeover?.startMs ?? lastMs(started.find(({ id }) => id === span.runId) ?? run);
    return { ...span, durationMs: Math.max(untilMs - span.startMs, 0) };
  });
  return [...closed, ...lastWait(run, spans, endMs)];
}

function lastWait(run: RunDigest, spans: OwnedSpan[], endMs: number): OwnedSpan[] {
  const turn = spans.findLast((span) => span.runId === run.id && kindOf(span) === 'AGENT');
  const idleMs = turn ? endOf(turn) : Date.parse(run.createdAt);
  const stoppedIdle =
    run.status === 'CANCELLED' && !turn?.open && spans.length > 0 && idleMs < endMs;
  if (!run.waitingSince && !stoppedIdle) return [];
  const startMs = run.waitingSince ? Date.parse(run.waitingSince) : idleMs;
  const what = run.status === 'QUEUED' || (stoppedIdle && !turn) ? 'queue' : 'person';
  return [
    {
      id: '0'.repeat(16),
      parentId: turn?.parentId ?? null,
      name: `wait ${what}`,
      service: 'agent-loop',
      startMs,
      durationMs: Math.max(endMs - startMs, 0),
      failed: false,
      open: !hasEnded(run.status),
      runId: run.id,
      attributes: { [spanKeys.wait]: what },
    },
  ];
}

import { hash } from 'node:crypto';
import { genAi, type RunDigest, spanKeys, type Trace } from '#libs/contracts';
import { amountOf, endOf, kindOf, label, textOf, withoutAfterwork } from '../spans/attributes.ts';
import type { StoredSpan } from '../spans/packing.ts';

const MAX_CALLS = 10_000;
const MAX_NAMES = 200;
const MAX_INTEGER = 2 ** 31 - 1;

export type Readers = {
  teamId: string;
  teamWide: boolean;
  readerIds: string[];
  projectId: string | null;
};
export type Summary = Omit<Trace, 'outside' | 'timingsOnly'> &
  Readers &
  ReturnType<typeof callsIn> & { traceId: string };

/** Whose an outside trace is. */
export type Owner = { teamId: string; userId: string; shared: boolean };

export function summariseRun(run: RunDigest, trace: StoredSpan[]): Summary {
  const {
    id,
    teamId,
    traceId,
    userId,
    conversationId,
    agentId,
    projectId,
    status,
    channel,
    roundCount,
  } = run;
  const own = withoutAfterwork(trace).filter((span) => span.attributes[spanKeys.runId] === id);
  return {
    id,
    teamId,
    traceId,
    userId,
    conversationId,
    agentId,
    projectId,
    status,
    channel,
    roundCount,
    ...run.usage,
    ...callsIn(own, run.model),
    name: null,
    agentName: null,
    teamWide: run.readerIds === null,
    readerIds: run.readerIds ?? [],
    startedAt: run.createdAt,
    durationMs:
      run.endedAt === null
        ? null
        : Math.max(Date.parse(run.endedAt) - Date.parse(run.createdAt), 0),
  };
}

/** `spans` are in order of start. Nothing is made of a trace that has none. */
export function summariseOutside(owner: Owner, traceId: string, spans: StoredSpan[]): Summary[] {
  const [first] = spans;
  if (!first) return [];
  const root = spans.find((span) => span.parentId === null);
  const agent = spans.find((span) => kindOf(span) === 'AGENT');
  const requests = spans.filter((span) => kindOf(span) === 'MODEL');
  const conversation = spans
    .values()
    .map((span) => textOf(span, genAi.conversationId))
    .find(Boolean);
  const top = root ?? agent ?? first;
  // A root ends last, so a trace without one is taken to be under way.
  const unfailed = root ? 'DONE' : 'RUNNING';
  return [
    {
      id: traceId,
      traceId,
      teamId: owner.teamId,
      userId: owner.userId,
      conversationId: conversation ? ownedId(owner, conversation) : null,
      agentId: null,
      projectId: null,
      status: root?.failed || agent?.failed ? 'FAILED' : unfailed,
      channel: 'otlp',
      roundCount: requests.length,
      // An agent's span may repeat the sum of its requests.
      ...usageOf(requests.length > 0 || !agent ? requests : [agent]),
      ...callsIn(spans, null),
      name: label(top.name),
      agentName: textOf(agent ?? top, genAi.agentName) ?? label(top.service),
      teamWide: owner.shared,
      readerIds: owner.shared ? [] : [owner.userId],
      startedAt: new Date(first.startMs).toISOString(),
      durationMs: spans.reduce((end, span) => Math.max(end, endOf(span)), 0) - first.startMs,
    },
  ];
}

/** An outside id as it is stored, so that no sender can add to a trace that others own. */
export function ownedId({ teamId, userId, shared }: Owner, id: string): string {
  return hash('sha256', `${teamId}:${shared ? 'team' : userId}:${id}`).slice(0, 32);
}

function callsIn(spans: StoredSpan[], lastModel: string | null) {
  const ended = (kind: string) => spans.filter((span) => !span.open && kindOf(span) === kind);
  const requests = byName(ended('MODEL'), genAi.model);
  // A call that waited for approval has two spans, and the later one is the call.
  const calls = new Map(ended('TOOL').map((span) => [callOf(span) ?? span.id, span]));
  const tools = byName([...calls.values()], genAi.tool);
  const timed = [...requests, ...tools]
    .flatMap(([, named], place) => named.map((span) => ({ place: place + 1, span })))
    .slice(0, MAX_CALLS);
  const models = requests.map(([model]) => model);
  return {
    models: lastModel && timed.length === 0 ? [lastModel] : models,
    tools: tools.map(([tool]) => tool),
    callNames: timed.map(({ place }) => place),
    callMs: timed.map(({ span }) => span.durationMs),
    callFailed: timed.map(({ span }) => span.failed),
    byModel:
      models.length > 1 ? requests.map(([model, made]) => ({ model, ...usageOf(made) })) : null,
  };
}

function byName(spans: StoredSpan[], key: string) {
  return [...Map.groupBy(spans, (span) => textOf(span, key) ?? 'unknown')].slice(0, MAX_NAMES);
}

/** `RUN:ROUND.CALL`, for one of our own tool calls. */
export function callOf(span: StoredSpan): string | null {
  const call = amountOf(span, spanKeys.call);
  if (call === null) return null;
  return `${textOf(span, spanKeys.runId)}:${amountOf(span, spanKeys.round)}.${call}`;
}

function usageOf(spans: StoredSpan[]) {
  const amounts = (key: string) => spans.flatMap((span) => amountOf(span, key) ?? []);
  const sum = (key: string) => amounts(key).reduce((total, each) => total + each, 0);
  const count = (key: string) => Math.min(Math.round(sum(key)), MAX_INTEGER);
  return {
    inputTokens: count(genAi.inputTokens),
    cachedTokens: count(genAi.cachedTokens),
    outputTokens: count(genAi.outputTokens),
    costUsd: amounts(genAi.cost).length > 0 ? sum(genAi.cost) : null,
  };
}

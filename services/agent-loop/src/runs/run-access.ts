import { type Actor, notFound, problemCode, type Run } from '#libs/contracts';
import { visibleTo } from '../conversations/conversation-access.ts';
import type { Tx } from '../db.ts';
import type { Run as RunRow } from '../generated/client.ts';

/** A conversation's members see its runs. Only a run's audience sees its steps. */
export function runsVisibleTo(actor: Actor) {
  return { teamId: actor.teamId, conversation: visibleTo(actor) };
}

export async function findRun(db: Tx, actor: Actor, id: string): Promise<RunRow> {
  const run = await db.run.findFirst({ where: { id, ...runsVisibleTo(actor) } });
  if (!run) throw notFound('run');
  return run;
}

export function seesSteps(actor: Actor, run: RunRow): boolean {
  return run.audience.includes(actor.userId);
}

export function toRun(actor: Actor, row: RunRow): Run {
  const { inputTokens, cachedTokens, outputTokens, costUsd } = row;
  return {
    id: row.id,
    conversationId: row.conversationId,
    agentId: row.agentId,
    userId: row.userId,
    status: row.status,
    prompt: row.prompt,
    answer: row.answer,
    problem: row.problem,
    problemCode: problemCode.nullable().parse(row.problemCode),
    usage: { inputTokens, cachedTokens, outputTokens, costUsd },
    model: row.model,
    roundCount: row.roundCount,
    stepsVisible: seesSteps(actor, row),
    undone: row.undone,
    traceId: row.traceparent.split('-')[1] ?? '',
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

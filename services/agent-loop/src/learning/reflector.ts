import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  actor as actorSchema,
  applyReflection,
  hasCode,
  type Occasion,
  type Output,
  prepareReflection,
  prepareRun,
  spanKeys,
  unlearnRun,
} from '#libs/contracts';
import { createChatModel } from '#libs/models';
import { Outbound } from '#libs/outbound';
import { Bus, Chores, InjectSettings, Tracing, withTraceparent } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { BudgetsService } from '../budgets/budgets.service.ts';
import { askAside } from '../budgets/side-request.ts';
import { Db } from '../db.ts';
import type { Run } from '../generated/client.ts';
import { RunSignals } from '../log/run-signals.ts';
import { actorOf, isErrand, type RunActor } from '../runs/run-access.ts';
import type { Settings } from '../settings.ts';
import { isChatter, ownWordsOf } from './chatter.ts';

const MAX_AT_ONCE = 8;
const MAX_MESSAGES = 10;
/** The pause doubles after each, from one lease. */
const MAX_FAILURES = 6;

/** One at a time for a person or a conversation, and in order, so that later words win. */
const CLAIM = `
  UPDATE agent_loop.runs SET reflect_at = now() + $1::int * interval '1 millisecond' WHERE id IN (
    SELECT id FROM agent_loop.runs run
    WHERE reflect_at <= now() AND ended_at IS NOT NULL AND NOT EXISTS (
      SELECT FROM agent_loop.runs earlier
      WHERE earlier.reflect_at IS NOT NULL AND earlier.ended_at IS NOT NULL AND earlier.id < run.id
        AND (earlier.user_id = run.user_id OR earlier.conversation_id = run.conversation_id))
    ORDER BY reflect_at LIMIT $2::int FOR NO KEY UPDATE SKIP LOCKED)
  RETURNING id`;

const POSTPONE = `
  UPDATE agent_loop.runs SET reflect_at = now() + $2::int * interval '1 millisecond'
  WHERE id = ANY($1::uuid[]) AND reflect_at IS NOT NULL`;

const FAIL = `
  UPDATE agent_loop.runs SET reflect_failures = reflect_failures + 1,
    reflect_at = CASE WHEN reflect_failures + 1 < ${MAX_FAILURES} OR undone
      THEN now() + $2::int * 2 ^ least(reflect_failures, ${MAX_FAILURES}) * interval '1 millisecond' END
  WHERE id = $1::uuid`;

/** A run that was undone or redone meanwhile is still owed. */
const FINISH = `
  UPDATE agent_loop.runs SET reflect_at = CASE WHEN undone <> $2::boolean THEN now() END
  WHERE id = $1::uuid`;

/**
 * An outbox on the runs themselves: `reflect_at` is set while memory has yet to learn from a run,
 * or to hear that it was undone. The model is asked here, where the keys and budgets are.
 */
@Injectable()
export class Reflector implements OnApplicationBootstrap {
  private readonly held = new Set<string>();
  private readonly leaseMs: number;

  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly chores: Chores,
    private readonly outbound: Outbound,
    private readonly budgets: BudgetsService,
    private readonly signals: RunSignals,
    private readonly tracing: Tracing,
    @InjectSettings() settings: Settings,
  ) {
    this.leaseMs = settings.ROOKERY_LEASE_MS;
  }

  onApplicationBootstrap(): void {
    this.chores.every('sweep reflections', this.leaseMs / 4, async () => {
      if (this.held.size > 0) await this.postgres.query(POSTPONE, [[...this.held], this.leaseMs]);
      await this.claim();
    });
  }

  /** Saves waiting for the next sweep. */
  wake(): void {
    this.chores.start('claim reflections', () => this.claim());
  }

  private async claim(): Promise<void> {
    const room = MAX_AT_ONCE - this.held.size;
    if (room <= 0 || this.chores.signal.aborted) return;
    for (const { id } of await this.postgres.query<{ id: string }>(CLAIM, [this.leaseMs, room])) {
      if (this.held.has(id)) continue;
      this.held.add(id);
      this.chores.start('reflect', () => this.settle(id).finally(() => this.held.delete(id)));
    }
  }

  private async settle(id: string): Promise<void> {
    const run = await this.db.run.findUnique({ where: { id } });
    if (!run) return;
    const actor = actorOf({ ...run, channel: actorSchema.shape.channel.parse(run.channel) });
    const { undone } = run;
    try {
      if (run.undoSeq !== null) {
        await this.bus.call(unlearnRun, { runId: id, undone, preview: false }, { actor });
      }
      if (run.status === 'DONE' && !undone && !isErrand(run)) await this.reflect(run, actor);
    } catch (error) {
      // However long a service is away, its work waits for it: the lease lapses, and that is all.
      if (hasCode(error, 'UNAVAILABLE') || this.chores.signal.aborted) return;
      if (!hasCode(error, 'NOT_FOUND')) {
        await this.postgres.query(FAIL, [id, this.leaseMs]);
        throw error;
      }
    }
    await this.postgres.query(FINISH, [id, undone]);
    this.wake();
  }

  private async reflect(run: Run, caller: RunActor): Promise<void> {
    const wanted = { modelIds: await this.modelIdsOf(run), userIds: [run.userId] };
    const prepared = await this.bus.call(prepareRun, wanted, { actor: caller });
    const occasion = await this.occasionOf(run, prepared);
    if (occasion.messages.every(({ text }) => isChatter(text))) return;
    const actor = { ...caller, role: prepared.role };
    const asked = await this.bus.call(prepareReflection, occasion, { actor });
    const { quick, ordinary } = prepared.routes;
    const route = (quick.length > 0 ? quick : ordinary).map((endpoint) =>
      createChatModel(endpoint, this.outbound),
    );
    if (!asked || route.length === 0 || (await this.budgets.findSpent(run))) return;

    const { tracing } = this;
    const request = { system: asked.system, text: asked.prompt, cacheKey: 'reflection', tracing };
    const changed = await this.inTraceOf(run, async () => {
      const { text } = await askAside(this.postgres, run.id, route, request, this.chores.signal);
      return this.bus
        .call(applyReflection, { ...occasion, reply: text }, { actor })
        .catch((cause: unknown) => {
          // Counted as a failure whatever its cause, since each further try pays the model again.
          throw new Error('Memory did not take a reflection.', { cause });
        });
    });
    if (changed > 0) this.signals.conversationChanged(run.teamId, run.conversationId, run.audience);
  }

  private inTraceOf<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
    const attributes = {
      [spanKeys.teamId]: run.teamId,
      [spanKeys.runId]: run.id,
      [spanKeys.afterwards]: true,
    };
    return withTraceparent(run.traceparent, () =>
      this.tracing.span('reflect', { attributes }, work),
    );
  }

  /** With no quick route, the words go to no model but the one that the run used. */
  private async modelIdsOf({ id }: Run): Promise<string[]> {
    const choice = { select: { modelId: true } };
    const select = { conversation: choice, agent: choice };
    const run = await this.db.run.findUnique({ where: { id }, select });
    return [run?.conversation.modelId, run?.agent.modelId].flatMap((modelId) => modelId ?? []);
  }

  private async occasionOf(run: Run, prepared: Output<typeof prepareRun>): Promise<Occasion> {
    const rows = await this.db.message.findMany({
      where: { runId: run.id, authorKind: 'PERSON', authorId: run.userId },
      orderBy: { seq: 'asc' },
      take: MAX_MESSAGES,
    });
    const style = { timeZone: prepared.timeZone ?? 'UTC', dateStyle: 'full' } as const;
    return {
      conversationId: run.conversationId,
      projectId: null,
      speaker: prepared.people[0]?.name ?? 'Someone',
      messages: rows.map(({ id, text, createdAt }) => ({
        id,
        text: ownWordsOf(text),
        day: createdAt.toLocaleDateString('en-GB', style),
      })),
    };
  }
}

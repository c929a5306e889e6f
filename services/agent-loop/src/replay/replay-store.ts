import { Injectable } from '@nestjs/common';
import { InjectSettings } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { Db } from '../db.ts';
import type { Prisma, Replay, Run } from '../generated/client.ts';
import { spendSql } from '../log/step-store.ts';
import { hasCost, type LoggedStep, totalCost } from '../log/steps.ts';
import type { Settings } from '../settings.ts';
import { RunLost } from '../worker/held-log.ts';

/** A person who waits for one replay goes ahead of rehearsals. */
const CLAIM = `
  UPDATE agent_loop.replays SET status = 'RUNNING', fence = fence + 1,
    due_at = now() + $1::int * interval '1 millisecond'
  WHERE id = (
    SELECT id FROM agent_loop.replays
    WHERE ended_at IS NULL AND (status = 'QUEUED' OR due_at < now())
    ORDER BY rehearsal_id IS NOT NULL, created_at, id LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id, fence`;

const LEASE = `
  UPDATE agent_loop.replays SET due_at = now() + $3::int * interval '1 millisecond'
  WHERE id = $1::uuid AND fence = $2::int AND ended_at IS NULL RETURNING id`;

/** What was used is paid for even if the steps are refused, as when the replay has been stopped. */
const APPEND = `
  WITH replay AS (
    UPDATE agent_loop.replays SET model = coalesce($4::text, model),
      input_tokens = input_tokens + $5::int, cached_tokens = cached_tokens + $6::int,
      output_tokens = output_tokens + $7::int,
      cost_usd = coalesce(cost_usd + $8::float8, cost_usd, $8::float8)
    WHERE id = $1::uuid AND fence = $2::int AND ended_at IS NULL RETURNING id
  ), logged AS (
    INSERT INTO agent_loop.replay_steps (replay_id, index, body)
    SELECT replay.id, step.place + (
      SELECT coalesce(max(index), -1) FROM agent_loop.replay_steps WHERE replay_id = $1::uuid), step.body
    FROM replay, unnest($3::text[]) WITH ORDINALITY AS step(body, place)
  ), payer AS (
    SELECT $1::uuid AS id, $9::uuid AS team_id, $10::uuid AS user_id, $11::uuid AS agent_id
  ), spent AS (
    ${spendSql('payer', '$5::int', '$6::int', '$7::int', '$8::float8')}
  )
  SELECT id FROM replay`;

/** Leases on replays, and the writes that only a lease's holder may make. */
@Injectable()
export class ReplayStore {
  readonly leaseMs: number;

  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    @InjectSettings() settings: Settings,
  ) {
    this.leaseMs = settings.ROOKERY_LEASE_MS;
  }

  /** Takes the next replay that is queued, or whose lease has lapsed. */
  async claim(): Promise<Replay | null> {
    const [claimed] = await this.postgres.query<{ id: string; fence: number }>(CLAIM, [
      this.leaseMs,
    ]);
    return claimed ? this.db.replay.findFirst({ where: claimed }) : null;
  }

  /** False if it has been stopped, deleted or taken over. With no time, it lets go. */
  async lease({ id, fence }: Replay, forMs: number): Promise<boolean> {
    return (await this.postgres.query(LEASE, [id, fence, forMs])).length > 0;
  }

  async append(replay: Replay, run: Run, steps: LoggedStep[]): Promise<void> {
    const { usage, costUsd } = totalCost(steps.filter(hasCost));
    const written = await this.postgres.query(APPEND, [
      replay.id,
      replay.fence,
      steps.map((step) => JSON.stringify(step)),
      steps.findLast((step) => step.kind === 'reply')?.model ?? null,
      usage.inputTokens,
      usage.cachedTokens,
      usage.outputTokens,
      costUsd,
      replay.teamId,
      replay.userId,
      run.agentId,
    ]);
    if (written.length === 0) throw new RunLost();
  }

  async end({ id, fence }: Replay, ending: Prisma.ReplayUpdateManyMutationInput): Promise<void> {
    await this.db.replay.updateMany({
      where: { id, fence, endedAt: null },
      data: { ...ending, endedAt: new Date() },
    });
  }

  /** Their workers find out at their next write or renewal. */
  async cancel(where: { id: string } | { rehearsalId: string }): Promise<void> {
    await this.db.replay.updateMany({
      where: { ...where, endedAt: null },
      data: { status: 'CANCELLED', endedAt: new Date() },
    });
  }
}

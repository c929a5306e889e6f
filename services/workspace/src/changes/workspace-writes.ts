import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import {
  type Actor,
  AppError,
  type Call,
  notFound,
  type Operation,
  requireRole,
  type Role,
} from '#libs/contracts';
import { type ChangeLog, Outbox, Postgres, Writes } from '#libs/storage';
import { Db, type Tx } from '../db.ts';

const ADMIT = `
  WITH member AS (
    SELECT role::text FROM workspace.memberships WHERE team_id = $1::uuid AND user_id = $2::uuid),
  passed AS (
    INSERT INTO workspace.run_gates AS gate (team_id, run_id, fence)
    SELECT $1::uuid, $3::uuid, $4::int FROM member WHERE $3::uuid IS NOT NULL
    ON CONFLICT (team_id, run_id) DO UPDATE SET fence = excluded.fence
    WHERE NOT gate.closed AND gate.fence <= excluded.fence
    RETURNING 1)
  SELECT role, EXISTS (SELECT FROM passed) AS passed FROM member`;

/** The write path for the team's content. Work is given the actor with its present role. */
@Injectable()
export class WorkspaceWrites extends Writes<Tx> {
  constructor(
    private readonly db: Db,
    postgres: Postgres,
    outbox: Outbox,
  ) {
    super(db, postgres, outbox);
  }

  /** A viewer is refused last, and rolled back, so that what they may not see stays NOT_FOUND. */
  override run<In extends z.ZodType, Out extends z.ZodType>(
    call: Call<Operation<In, Out>>,
    work: (tx: Tx, log: ChangeLog, actor: Actor) => Promise<z.output<Out>>,
  ): Promise<z.output<Out>> {
    return super.run(call, async (tx, log, actor) => {
      const output = await work(tx, log, actor);
      requireRole(actor, 'MEMBER');
      return output;
    });
  }

  /** Waits for the run's writes that are under way, and refuses any later one. */
  async closeRun({ teamId }: Actor, runId: string): Promise<null> {
    await this.db.$executeRaw`
      INSERT INTO workspace.run_gates (team_id, run_id, fence, closed)
      VALUES (${teamId}::uuid, ${runId}::uuid, 0, true)
      ON CONFLICT (team_id, run_id) DO UPDATE SET closed = true`;
    return null;
  }

  protected async admit(tx: Tx, actor: Actor): Promise<Actor> {
    const [member] = await tx.$queryRawUnsafe<{ role: Role; passed: boolean }[]>(
      ADMIT,
      actor.teamId,
      actor.userId,
      actor.run?.id ?? null,
      actor.run?.fence ?? null,
    );
    if (!member) throw notFound('team');
    if (actor.run && !member.passed) {
      throw new AppError('CONFLICT', 'This run was stopped, or another worker has taken it over.');
    }
    return { ...actor, role: member.role };
  }
}

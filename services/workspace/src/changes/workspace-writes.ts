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
import { type ChangeLog, Outbox, Postgres, type RawSql, Writes } from '#libs/storage';
import { Db, type Tx } from '../db.ts';

/** The write path for the team's content. Work is given the actor with its present role. */
abstract class TeamWrites<Transaction extends RawSql> extends Writes<Transaction> {
  /** A viewer is refused last, and rolled back, so that what they may not see stays NOT_FOUND. */
  override run<In extends z.ZodType, Out extends z.ZodType>(
    call: Call<Operation<In, Out>>,
    work: (tx: Transaction, log: ChangeLog, actor: Actor) => Promise<z.output<Out>>,
  ): Promise<z.output<Out>> {
    return super.run(call, async (tx, log, actor) => {
      const output = await work(tx, log, actor);
      requireRole(actor, 'MEMBER');
      return output;
    });
  }

  protected async admit(tx: RawSql, actor: Actor): Promise<Actor> {
    const { teamId, userId, run } = actor;
    const [member] = await tx.$queryRaw<{ role: Role; passed: boolean }[]>`
      WITH member AS (
        SELECT team_id, role::text FROM workspace.memberships
        WHERE team_id = ${teamId}::uuid AND user_id = ${userId}::uuid),
      passed AS (
        INSERT INTO workspace.run_gates AS gate (team_id, run_id, fence)
        SELECT team_id, ${run?.id ?? null}::uuid, ${run?.fence ?? null}::int
        FROM member WHERE ${run !== undefined}
        ON CONFLICT (team_id, run_id) DO UPDATE SET fence = excluded.fence
        WHERE NOT gate.closed AND gate.fence <= excluded.fence
        RETURNING 1)
      SELECT role, EXISTS (SELECT FROM passed) AS passed FROM member`;
    if (!member) throw notFound('team');
    if (run && !member.passed) {
      throw new AppError('CONFLICT', 'This run was stopped, or another worker has taken it over.');
    }
    return { ...actor, role: member.role };
  }
}

/** Its work gets a Prisma transaction. */
@Injectable()
export class WorkspaceWrites extends TeamWrites<Tx> {
  constructor(
    private readonly db: Db,
    postgres: Postgres,
    outbox: Outbox,
  ) {
    super(db, postgres, outbox);
  }

  /** Waits for the run's writes that are under way, and refuses any later one. */
  async closeRun({ teamId }: Actor, runId: string): Promise<null> {
    await this.db.$executeRaw`
      INSERT INTO workspace.run_gates (team_id, run_id, fence, closed)
      VALUES (${teamId}::uuid, ${runId}::uuid, 0, true)
      ON CONFLICT (team_id, run_id) DO UPDATE SET closed = true`;
    return null;
  }
}

/** The same without Prisma's cost, for work that is all SQL and that agents do in every Round. */
@Injectable()
export class SqlWrites extends TeamWrites<RawSql> {
  constructor(postgres: Postgres, outbox: Outbox) {
    super(postgres, postgres, outbox);
  }
}

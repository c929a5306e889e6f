import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  type Actor,
  actor as actorSchema,
  AppError,
  type Approval,
  type Call,
  type decideApproval,
  notFound,
  type withdrawApprovals,
} from '#libs/contracts';
import { Chores } from '#libs/runtime';
import { Db, type Tx } from '../db.ts';
import type { Approval as Row, Prisma } from '../generated/client.ts';
import { ApprovalWrites, changeStatus } from './approval-writes.ts';

const SWEEP_MS = 2000;
const HOUR_MS = 3_600_000;
/** As long as a receipt, so that a repeat of the key is not asked about again. */
const KEEP_MS = 30 * 24 * HOUR_MS;

/** People's side of approvals. */
@Injectable()
export class ApprovalsService implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly writes: ApprovalWrites,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('approval expiry', SWEEP_MS, () => this.writes.expireLapsed());
    this.chores.every('approval clean-up', HOUR_MS, () => this.prune());
  }

  /** A run's approvals are part of its conversation, and go with it. The others go with age. */
  private prune(): Promise<unknown> {
    const where = { runId: null, expiresAt: { lt: new Date(Date.now() - KEEP_MS) } };
    return this.db.approval.deleteMany({ where });
  }

  async forget({ teamId }: Actor, runIds: string[]): Promise<null> {
    await this.db.$executeRaw`
      DELETE FROM tools.approvals WHERE team_id = ${teamId}::uuid AND run_id = ANY(${runIds}::uuid[])`;
    return null;
  }

  async get(actor: Actor, ids: string[]): Promise<Approval[]> {
    const rows = await findVisible(this.db, actor, { id: { in: ids } });
    return rows.map((row) => toApproval(row, actor));
  }

  async pendingIn(actor: Actor, runIds: string[]): Promise<Approval[]> {
    const rows = await findVisible(this.db, actor, { runId: { in: runIds }, status: 'PENDING' });
    return rows.map((row) => toApproval(row, actor)).filter(({ status }) => status === 'PENDING');
  }

  decide(call: Call<typeof decideApproval>) {
    const { id, approve, reason } = call.input;
    return this.writes.run(call, async (tx, log, actor) => {
      const [row] = await findVisible(tx, actor, { id });
      if (!row) throw notFound('approval');
      if (!isDecider(row, actor)) {
        throw new AppError('FORBIDDEN', 'Only the person whom the agent acts for can decide this.');
      }
      const status = statusOf(row);
      if (status !== 'PENDING') {
        throw new AppError('CONFLICT', `This approval is already ${status.toLowerCase()}.`);
      }
      const decided = approve
        ? await changeStatus(tx, log, row, 'APPROVED')
        : await changeStatus(tx, log, row, 'REFUSED', reason || null);
      if (!decided) throw new AppError('CONFLICT', 'This approval is no longer pending.');
      return toApproval(decided, actor);
    });
  }

  withdraw(call: Call<typeof withdrawApprovals>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const rows = await findVisible(tx, actor, { runId: call.input.runId, status: 'PENDING' });
      for (const row of rows) await changeStatus(tx, log, row, 'WITHDRAWN');
      return null;
    });
  }
}

/** Oldest first. */
async function findVisible(
  db: Tx,
  { teamId, userId }: Actor,
  where: Prisma.ApprovalWhereInput,
): Promise<Row[]> {
  const rows = await db.approval.findMany({ where: { ...where, teamId }, orderBy: { id: 'asc' } });
  return rows.filter((row) => {
    const { audience } = actorSchema.parse(row.actor);
    if (row.userId === userId) return true;
    if (audience?.kind === 'team') return audience.group?.memberIds.includes(userId) ?? true;
    return audience?.userIds.includes(userId);
  });
}

function isDecider(row: Row, actor: Actor): boolean {
  return row.userId === actor.userId && !actor.agentId;
}

/** An approval lapses on time, whether or not the sweep has come by. */
function statusOf(row: Row): Approval['status'] {
  return row.status === 'PENDING' && row.expiresAt <= new Date() ? 'EXPIRED' : row.status;
}

function toApproval(row: Row, actor: Actor): Approval {
  const { id, runId, tool, description, input, reason } = row;
  return {
    id,
    runId,
    tool,
    description,
    input,
    reason,
    status: statusOf(row),
    canDecide: isDecider(row, actor),
    expiresAt: row.expiresAt.toISOString(),
  };
}

import { Injectable } from '@nestjs/common';
import { actor as actorSchema } from '#libs/contracts';
import type { ChangeLog } from '#libs/storage';
import type { Tx } from '../db.ts';
import type { Approval, ApprovalStatus } from '../generated/client.ts';
import { ToolWrites } from '../writes.ts';

const SWEEP_SIZE = 500;

@Injectable()
export class ApprovalWrites extends ToolWrites {
  async expireLapsed(): Promise<void> {
    const where = { status: 'PENDING', expiresAt: { lte: new Date() } } as const;
    const lapsed = await this.db.approval.findMany({ where, take: SWEEP_SIZE });
    for (const approval of lapsed) await this.expire(approval);
  }

  /** Marks an approval whose time is up, unless it has been used or changed meanwhile. */
  expire(approval: Approval): Promise<Approval | undefined> {
    return this.runAs(actorSchema.parse(approval.actor), (tx, log) =>
      changeStatus(tx, log, approval, 'EXPIRED'),
    );
  }
}

/** Undefined if the approval is no longer as it was read: of two changes at once, one wins. */
export async function changeStatus(
  tx: Tx,
  log: ChangeLog,
  before: Approval,
  status: ApprovalStatus,
  reason: string | null = null,
): Promise<Approval | undefined> {
  const [after] = await tx.approval.updateManyAndReturn({
    where: { id: before.id, status: before.status, usedAt: null },
    data: { status, reason, version: { increment: 1 } },
  });
  if (!after) return undefined;
  log.record({
    entityType: 'APPROVAL',
    entityId: after.id,
    scopeId: after.runId,
    action: 'UPDATED',
    label: after.tool,
    version: after.version,
    before: { status: before.status },
    after: { status },
  });
  return after;
}

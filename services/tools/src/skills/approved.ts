import { AppError, type Call } from '#libs/contracts';
import type { Tx } from '../db.ts';

/** A skill can change while an approval waits, so an agent's call must still be what was asked. */
export async function requireApproved(db: Tx, { actor, key = '' }: Call, question: string) {
  if (!actor.agentId) return;
  const owner = { teamId: actor.teamId, userId: actor.userId, key };
  const approval = await db.approval.findUnique({ where: { teamId_userId_key: owner } });
  if (approval?.description.startsWith(question)) return;
  throw new AppError('CONFLICT', 'The skill has changed since this was approved. Call it again.');
}

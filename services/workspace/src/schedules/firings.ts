import type { Firing } from '#libs/contracts';
import { newId } from '#libs/storage';
import type { Tx } from '../db.ts';
import { type Notice, notify } from '../inbox/notify.ts';
import { clock } from './clock.ts';
import type { ScheduleRow } from './schedule-kind.ts';

type Occasion = Pick<Firing, 'dueAt' | 'missed' | 'manual'>;
type Owned = Pick<ScheduleRow, 'id' | 'teamId' | 'userId' | 'title'>;

/** Records a firing of a locked schedule. A reminder is delivered with it; a prompt is left pending. */
export async function recordFiring(tx: Tx, schedule: ScheduleRow, occasion: Occasion) {
  const { id: scheduleId, prompt } = schedule;
  const behind = await tx.firing.count({ where: { scheduleId, outcome: 'PENDING' } });
  const ofPrompt = behind > 0 ? 'SKIPPED' : 'PENDING';
  const outcome: Firing['outcome'] = prompt ? ofPrompt : 'REMINDED';
  const id = newId();
  const firedAt = new Date(clock.now());
  await tx.firing.create({ data: { ...occasion, id, scheduleId, firedAt, outcome } });
  if (!prompt) await tellOwner(tx, schedule, { key: id, kind: 'REMINDER', at: occasion.dueAt });
}

/**
 * It takes the place of the schedule's earlier notices, so that a frequent one cannot flood the inbox.
 * Its key starts with its firing's id, which tells which are earlier.
 */
export async function tellOwner(
  tx: Tx,
  { id, teamId, userId, title }: Owned,
  notice: Omit<Notice, 'item' | 'title'>,
  agentId?: string,
): Promise<void> {
  await tx.notification.deleteMany({ where: { itemId: id, key: { lt: notice.key } } });
  const item = { type: 'SCHEDULE', id } as const;
  await notify({ tx, actor: { teamId, userId, agentId } }, [userId], { ...notice, item, title });
}

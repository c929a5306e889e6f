import { Injectable } from '@nestjs/common';
import { Chores } from '#libs/runtime';
import { Postgres, type RawSql } from '#libs/storage';
import { notify } from '../inbox/notify.ts';
import { EVENT, type EventRow } from './kinds.ts';
import type { Instance } from './occurrences.ts';
import { zoneOf } from './series.ts';
import { DAY, MINUTE } from './time/wall.ts';
import { nextInstance } from './views.ts';

const SWEEP_MS = 2000;
const BATCH_SIZE = 50;
/** The most often that one series reminds, however often it repeats. */
const LEAST_GAP_MS = 5 * MINUTE;
/** After downtime, a reminder is still sent for an event that began this recently. */
const GRACE_MS = 15 * MINUTE;

type Due = EventRow & { teamId: string; remindAt: Date; reachTo: number | null };

/** The occurrence to remind of now, if any, and when to look again. */
function plan(event: Due, now: number): { due?: Instance; next: number | null } {
  if (event.reminderMinutes === null || (event.reachTo ?? Infinity) < now) return { next: null };
  const lead = event.reminderMinutes * MINUTE;
  // Only starts matter. With its length, the search would pass every occurrence that is under way.
  const starts = { ...event, duration: { days: 0, seconds: 0 } };
  const firstFrom = (earliest: number) =>
    nextInstance(starts, zoneOf(event), earliest, ({ from }) => from >= earliest);
  const first = firstFrom(Math.max(event.remindAt.getTime() + lead, now - GRACE_MS));
  // An event made or moved within its own lead time is still worth a reminder.
  const near = first && first.from - lead <= now ? first : firstFrom(now);
  const due = near && near.from - lead <= now ? near : undefined;
  const coming = firstFrom(now + lead + 1);
  const next = coming ? coming.from - lead : now + 365 * DAY;
  return { due, next: due ? Math.max(next, now + LEAST_GAP_MS) : next };
}

/** Sends events' reminders. The row lock and the notice's key make each fire once, on any number of replicas. */
@Injectable()
export class Reminders {
  constructor(
    private readonly db: Postgres,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('event reminders', SWEEP_MS, async () => {
      let more = true;
      while (more && !this.chores.signal.aborted) more = await this.db.$transaction(sendDue);
    });
  }
}

/** True if there may be more. */
async function sendDue(tx: RawSql): Promise<boolean> {
  const now = Date.now();
  const events = await tx.$queryRaw<Due[]>`
    SELECT ${EVENT}, k.team_id AS "teamId", i.remind_at AS "remindAt", i.reach_to AS "reachTo"
    FROM workspace.events i JOIN workspace.calendars k ON k.id = i.calendar_id
    WHERE i.remind_at <= ${new Date(now)} AND k.deleted_at IS NULL
    ORDER BY i.remind_at LIMIT ${BATCH_SIZE} FOR NO KEY UPDATE OF i SKIP LOCKED`;
  for (const event of events) {
    const { due, next } = plan(event, now);
    if (due) await remind(tx, event, due);
    await tx.$executeRaw`
      UPDATE workspace.events SET remind_at = ${next === null ? null : new Date(next)}
      WHERE id = ${event.id}::uuid`;
  }
  return events.length === BATCH_SIZE;
}

function remind(tx: RawSql, event: Due, { from, override }: Instance): Promise<void> {
  const { id, teamId, organiserId, attendeeIds, replies } = event;
  const people = [...new Set([organiserId, ...attendeeIds])];
  const at = new Date(from).toISOString();
  return notify(
    { tx, actor: { teamId, userId: organiserId } },
    people.filter((userId) => replies[userId] !== 'DECLINED'),
    {
      key: `event:${id}:${at}:${event.reminderMinutes}`,
      kind: 'REMINDER',
      item: { type: 'EVENT', id },
      title: override?.title ?? event.title,
      text: override?.location ?? event.location,
      at,
    },
  );
}

import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Actor, AppError, type Call, hasRole, notFound, requireRole } from '#libs/contracts';
import type { deleteCalendar, previewCalendarDeletion, saveCalendar } from '#libs/contracts';
import { refuseInGroup } from '../boards/access.ts';
import { reviseItem, type Work } from '../changes/items.ts';
import { WorkspaceWrites } from '../changes/workspace-writes.ts';
import { Db } from '../db.ts';
import { requirePerson, standingOf } from '../people/access.ts';
import { hashToken } from '../people/tokens.ts';
import { addCalendar, usualVisibility } from './calendar-writes.ts';
import { writeCalendar } from './ical/write-calendar.ts';
import { calendarKind, EVENT, type EventRow } from './kinds.ts';
import { findCalendars, getCalendar, LIVE_EVENTS, settingsOf } from './queries.ts';

@Injectable()
export class CalendarsService {
  constructor(
    private readonly db: Db,
    private readonly writes: WorkspaceWrites,
  ) {}

  find(actor: Actor, ids?: string[]) {
    return findCalendars(this.db, actor, ids);
  }

  save(call: Call<typeof saveCalendar>) {
    const { id } = call.input;
    const name = call.input.name ?? undefined;
    const color = call.input.color ?? undefined;
    const visibility = call.input.visibility ?? undefined;
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      if (!id) {
        if (!name) throw new AppError('INVALID', 'A new calendar needs a name.');
        if (!visibility) refuseInGroup(actor, 'Give the calendar a visibility.');
        return addCalendar(work, { name, color, visibility: visibility ?? usualVisibility(work) });
      }
      const item = await lockManaged(work, id);
      if (item.ownerId !== actor.userId && visibility === 'PRIVATE') {
        throw new AppError('FORBIDDEN', 'Only its owner can make a calendar private.');
      }
      return reviseItem(work, calendarKind, { item, patch: { name, color, visibility } });
    });
  }

  /** Makes the checks that the deletion would make, and changes nothing. */
  previewDeletion({ actor: caller, input }: Call<typeof previewCalendarDeletion>) {
    return this.writes.runAs(caller, async (tx, log, actor) => {
      const { id, name } = await lockManaged({ tx, log, actor }, input.id);
      const count = await tx.event.count({ where: { calendarId: id, deletedAt: null } });
      const description = (await settingsOf(tx, actor)).chinese
        ? `将日历“${name}”及其 ${count} 个日程移到回收站。`
        : `Move the calendar "${name}" and its ${count} ${count === 1 ? 'event' : 'events'} to the trash.`;
      return { description };
    });
  }

  delete(call: Call<typeof deleteCalendar>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const item = await lockManaged(work, call.input.id);
      return reviseItem(work, calendarKind, {
        item,
        patch: { deletedAt: new Date().toISOString() },
      });
    });
  }

  async export(actor: Actor, id: string) {
    const { name } = await getCalendar(this.db, actor, id);
    const events = await this.db.$queryRaw<EventRow[]>`
      SELECT ${EVENT} FROM ${LIVE_EVENTS} WHERE k.id = ${id}::uuid ORDER BY i.reach_from, i.id`;
    const people = await this.db.user.findMany({
      where: { id: { in: [...new Set(events.flatMap((event) => event.attendeeIds))] } },
      select: { id: true, name: true, email: true },
    });
    return { name, text: await writeCalendar(name, events, people) };
  }

  /** Only the hash is kept, and no receipt, so that the token is stored nowhere. */
  async createFeed(actor: Actor, calendarId: string) {
    requirePerson(actor);
    await getCalendar(this.db, actor, calendarId);
    requireRole(await standingOf(this.db, actor), 'MEMBER');
    const token = randomBytes(32).toString('base64url');
    const { teamId, userId } = actor;
    const hash = hashToken(token);
    await this.db.calendarFeed.upsert({
      where: { calendarId_userId: { calendarId, userId } },
      create: { calendarId, teamId, userId, hash },
      update: { hash },
    });
    return { token };
  }

  async revokeFeed(actor: Actor, calendarId: string) {
    requirePerson(actor);
    const calendar = await getCalendar(this.db, actor, calendarId);
    await this.db.calendarFeed.deleteMany({ where: { calendarId, userId: actor.userId } });
    return calendar;
  }

  async feeds({ teamId, userId }: Actor, ids: string[]) {
    const where = { teamId, userId, calendarId: { in: ids } };
    const feeds = await this.db.calendarFeed.findMany({ where, select: { calendarId: true } });
    return feeds.map(({ calendarId }) => ({ id: calendarId }));
  }

  async readFeed(token: string) {
    const feed = await this.db.calendarFeed.findUnique({ where: { hash: hashToken(token) } });
    if (!feed) throw notFound('calendar');
    const { teamId, userId } = feed;
    return this.export({ teamId, userId, role: 'VIEWER', channel: 'api' }, feed.calendarId);
  }
}

async function lockManaged({ tx, actor }: Work, id: string) {
  await tx.$executeRaw`SELECT FROM workspace.calendars WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
  const calendar = await getCalendar(tx, actor, id);
  requireRole(actor, 'MEMBER');
  if (calendar.ownerId === actor.userId || hasRole(actor, 'ADMIN')) return calendar;
  throw new AppError('FORBIDDEN', 'Only its owner or an admin can change a calendar.');
}

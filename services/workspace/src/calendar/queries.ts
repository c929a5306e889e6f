import { type Actor, notFound } from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { Prisma } from '../generated/client.ts';
import { seesCalendar, seesEvent } from './access.ts';
import { CALENDAR, type CalendarRow, EVENT, type EventRow, SERIES } from './kinds.ts';
import type { BoundedSeries } from './occurrences.ts';
import type { Range } from './time/expand.ts';

/** Events `i` with their calendars `k`, neither in the trash. */
export const LIVE_EVENTS = Prisma.raw(`
  workspace.events i JOIN workspace.calendars k
  ON k.id = i.calendar_id AND k.deleted_at IS NULL AND i.deleted_at IS NULL`);

/** What a list of occurrences needs of an event. */
export type ListedSeries = BoundedSeries & {
  id: string;
  calendarId: string;
  title: string;
  location: string;
  busy: boolean;
  byAgent: boolean;
  declined: boolean;
};

export function findCalendars(db: RawSql, actor: Actor, ids?: string[]) {
  return db.$queryRaw<CalendarRow[]>`
    SELECT ${CALENDAR} FROM workspace.calendars k
    WHERE k.deleted_at IS NULL AND ${seesCalendar(actor)}
      ${ids ? Prisma.sql`AND k.id = ANY(${ids}::uuid[])` : Prisma.empty}
    ORDER BY k.created_at, k.id`;
}

export async function getCalendar(db: RawSql, actor: Actor, id: string): Promise<CalendarRow> {
  const [calendar] = await findCalendars(db, actor, [id]);
  if (!calendar) throw notFound('calendar');
  return calendar;
}

export function findEvents(db: RawSql, actor: Actor, ids: string[]) {
  return db.$queryRaw<EventRow[]>`
    SELECT ${EVENT} FROM ${LIVE_EVENTS} WHERE i.id = ANY(${ids}::uuid[]) AND ${seesEvent(actor)}`;
}

export async function getEvent(db: RawSql, actor: Actor, id: string): Promise<EventRow> {
  const [event] = await findEvents(db, actor, [id]);
  if (!event) throw notFound('event');
  return event;
}

/** The team's series that can touch a range and meet a condition, which must check access. */
export function findSeries(db: RawSql, actor: Actor, range: Range, where: Prisma.Sql) {
  return db.$queryRaw<ListedSeries[]>`
    SELECT ${SERIES}, i.last_start AS "lastStart", i.id, i.calendar_id AS "calendarId", i.title,
      i.location, i.busy, i.by_agent AS "byAgent",
      i.replies ->> ${actor.userId}::text IS NOT DISTINCT FROM 'DECLINED' AS declined
    FROM ${LIVE_EVENTS}
    WHERE k.team_id = ${actor.teamId}::uuid AND ${where}
      AND i.reach_from < ${range.to}::float8 AND (i.reach_to IS NULL OR i.reach_to > ${range.from}::float8)`;
}

/** The person's zone, which is UTC until they have one, and their language. */
export async function settingsOf(db: RawSql, { userId }: Actor) {
  const [user] = await db.$queryRaw<{ timeZone: string | null; locale: string | null }[]>`
    SELECT time_zone AS "timeZone", locale FROM workspace.users WHERE id = ${userId}::uuid`;
  return { timeZone: user?.timeZone ?? 'UTC', chinese: user?.locale?.startsWith('zh') ?? false };
}

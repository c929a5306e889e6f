import type { Calendar, EventReply } from '#libs/contracts';
import { changedFields } from '#libs/storage';
import type { Item, Kind } from '../changes/items.ts';
import { idsIn } from '../changes/references.ts';
import { Prisma } from '../generated/client.ts';
import {
  holdCalendar,
  managesCalendar,
  ofCalendar,
  sawCalendarSince,
  sawEventSince,
  seesCalendar,
  seesEvent,
  writesCalendar,
} from './access.ts';
import { reachOf } from './occurrences.ts';
import { type Details, lastStartOf, type Series } from './series.ts';

export type CalendarRow = Calendar & Item & { imported: boolean };

/** All of an event that an iCalendar file holds. */
export type EventContent = Series &
  Details & { uid: string; guests: string[]; reminderMinutes: number | null };

export type EventRow = EventContent &
  Item & {
    calendarId: string;
    organiserId: string;
    attendeeIds: string[];
    replies: Record<string, EventReply>;
    importedVersion: number | null;
    splitFromId: string | null;
  };

const deletedAt = (row: string) =>
  `to_char(${row}.deleted_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "deletedAt"`;

/** A `CalendarRow`, from `workspace.calendars k`. */
export const CALENDAR = Prisma.raw(`
  k.id, k.name, k.color, k.visibility::text, k.owner_id AS "ownerId", k.imported, k.version,
  ${deletedAt('k')}`);

/** A `Series`, from `workspace.events i`. */
export const SERIES = Prisma.raw(`
  i.start, i.duration, i.time_zone AS "timeZone", i.zone_rules AS "zoneRules", i.rule, i.extras,
  i.exceptions`);

/** An `EventRow`, from `workspace.events i`. */
export const EVENT = Prisma.sql`${SERIES}, ${Prisma.raw(`
  i.id, i.calendar_id AS "calendarId", i.uid, i.title, i.description, i.location, i.busy,
  i.organiser_id AS "organiserId", i.attendee_ids::text[] AS "attendeeIds", i.replies, i.guests,
  i.reminder_minutes AS "reminderMinutes", i.imported_version AS "importedVersion", i.version,
  i.split_from_id AS "splitFromId",
  ${deletedAt('i')}`)}`;

export const calendarKind: Kind<CalendarRow> = {
  entityType: 'CALENDAR',
  table: 'calendars',
  label: 'i.name',
  within: [],
  logged: ['name', 'color', 'visibility'],
  placing: [],
  sharing: ['visibility'],
  deletedWith: 'calendar_delete',
  labelOf: (calendar) => calendar.name,
  scopeOf: () => null,
  visible: (actor) => ofCalendar('i.id', seesCalendar(actor)),
  history: sawCalendarSince,
  editable: managesCalendar,
  load: (db, ids) => db.$queryRaw<CalendarRow[]>`
    SELECT ${CALENDAR} FROM workspace.calendars k WHERE k.id = ANY(${ids}::uuid[])`,
  put: ({ tx, actor }, calendars) => tx.$executeRaw`
    INSERT INTO workspace.calendars
      (team_id, id, owner_id, name, color, visibility, imported, version, deleted_at)
    SELECT ${actor.teamId}::uuid, * FROM json_to_recordset(${JSON.stringify(calendars)}::text::json)
      AS given(id uuid, "ownerId" uuid, name text, color text, visibility workspace.visibility,
        imported boolean, version int, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET name = excluded.name, color = excluded.color,
      visibility = excluded.visibility, version = excluded.version, deleted_at = excluded.deleted_at`,
};

/** Each column of an event that is written, with its type. Its field has the same name in camel case. */
const COLUMNS = Object.entries({
  id: 'uuid',
  calendar_id: 'uuid',
  uid: 'text',
  title: 'text',
  description: 'text',
  location: 'text',
  busy: 'boolean',
  start: 'text',
  duration: 'jsonb',
  time_zone: 'text',
  zone_rules: 'jsonb',
  rule: 'text',
  extras: 'jsonb',
  exceptions: 'jsonb',
  organiser_id: 'uuid',
  attendee_ids: 'uuid[]',
  replies: 'jsonb',
  guests: 'jsonb',
  reminder_minutes: 'int',
  imported_version: 'int',
  split_from_id: 'uuid',
  by_agent: 'boolean',
  last_start: 'float8',
  reach_from: 'float8',
  reach_to: 'float8',
  remind_at: 'timestamptz',
  version: 'int',
  deleted_at: 'timestamptz',
});
const eachColumn = (write: (name: string, type: string) => string) =>
  Prisma.raw(COLUMNS.map(([name, type]) => write(name, type)).join(', '));
const camelCase = (name: string) => name.replaceAll(/_./g, (pair) => pair.slice(1).toUpperCase());

function withDerived(event: EventRow, byAgent: boolean) {
  const lastStart = lastStartOf(event);
  const { from: reachFrom, to: reachTo } = reachOf({ ...event, lastStart });
  const remindAt = event.reminderMinutes === null || event.deletedAt ? null : new Date();
  return { ...event, lastStart, reachFrom, reachTo, remindAt, byAgent };
}

export const eventKind: Kind<EventRow> = {
  entityType: 'EVENT',
  table: 'events',
  label: 'i.title',
  within: ['calendar_id'],
  logged: [
    'title',
    'description',
    'location',
    'busy',
    'calendarId',
    'start',
    'duration',
    'timeZone',
    'zoneRules',
    'rule',
    'extras',
    'exceptions',
    'attendeeIds',
    'replies',
    'guests',
    'reminderMinutes',
  ],
  placing: ['start', 'duration', 'timeZone', 'zoneRules'],
  followsPlace: ['rule', 'extras', 'exceptions'],
  split: { originOf: (event) => event.splitFromId, fields: ['rule', 'extras', 'exceptions'] },
  sharing: ['calendarId', 'attendeeIds'],
  labelOf: (event) => event.title,
  scopeOf: () => null,
  visible: (actor) => ofCalendar('i.calendar_id', seesEvent(actor)),
  history: sawEventSince,
  editable: (actor) => ofCalendar('i.calendar_id', writesCalendar(actor)),
  isOwnPart: ({ userId }, event, { replies = event.replies, ...others }) =>
    Object.keys(others).length === 0 &&
    Object.keys(changedFields(event.replies, replies)).every((id) => id === userId),
  refersTo: (event) => idsIn(event.description),
  async settle(work, { calendarId }, previous) {
    // The calendar that it came from may have been deleted, purged or made private since.
    if (calendarId !== previous.calendarId) await holdCalendar(work, calendarId);
    return {};
  },
  load: (db, ids) => db.$queryRaw<EventRow[]>`
    SELECT ${EVENT} FROM workspace.events i WHERE i.id = ANY(${ids}::uuid[])`,
  put({ tx, actor }, events) {
    const rows = events.map((event) => withDerived(event, actor.agentId !== undefined));
    return tx.$executeRaw`
      INSERT INTO workspace.events (${eachColumn((name) => name)})
      SELECT * FROM json_to_recordset(${JSON.stringify(rows)}::text::json)
        AS given(${eachColumn((name, type) => `"${camelCase(name)}" ${type}`)})
      ON CONFLICT (id) DO UPDATE SET ${eachColumn((name) => `${name} = excluded.${name}`)}`;
  },
};

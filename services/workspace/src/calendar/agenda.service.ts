import { Injectable } from '@nestjs/common';
import { type Actor, AppError, type Call, type findFreeSlots } from '#libs/contracts';
import type { getOccurrence, listOccurrences, readAgenda, readCalendar } from '#libs/contracts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { seesEvent } from './access.ts';
import { findKey } from './event-edits.ts';
import { requireMembers } from './event-writes.ts';
import { freeStretches } from './free-slots.ts';
import { type Instance, instancesOf, type View } from './occurrences.ts';
import { findCalendars, findEvents, findSeries, getCalendar, getEvent } from './queries.ts';
import { type ListedSeries, settingsOf } from './queries.ts';
import { repeats } from './series.ts';
import { Budget, type Range } from './time/expand.ts';
import { DAY, instantText } from './time/wall.ts';
import { namedZone } from './time/zones.ts';
import { comingInstance, instanceAt, toBrief, toDetail, toEvent, toOccurrence } from './views.ts';
import { endOf, instantOf, localText, parseWhen, todayIn } from './when.ts';

const MAX_OCCURRENCES = 90_000;
/** In views that mix calendars, one series must not crowd out the rest. */
const MAX_OF_ONE_SERIES = 1500;
const MAX_FOR_MODEL = 100;
const MAX_SLOTS = 10;
const MAX_SLOT_DAYS = 92;

type Found = { series: ListedSeries; instance: Instance };

function viewOf({ from, to }: Range, timeZone: string): View {
  if (to < from) throw new AppError('INVALID', 'The range ends before it starts.');
  return { from, to, zone: namedZone(timeZone), budget: new Budget() };
}

const rangeOf = ({ from, to }: { from: string; to: string }): Range => ({
  from: Date.parse(from),
  to: Date.parse(to),
});

/** In order of start. `crowded` holds the last that was kept of each series that had more. */
function expand(all: ListedSeries[], view: View, maxOfOne: number) {
  const found: Found[] = [];
  const crowded: Found[] = [];
  for (const series of all) {
    let count = 0;
    for (const instance of instancesOf(series, view)) {
      if (count++ === maxOfOne) {
        crowded.push({ series, instance });
        break;
      }
      if (found.push({ series, instance }) <= MAX_OCCURRENCES) continue;
      const message = `This range has over ${MAX_OCCURRENCES} occurrences. Ask for a shorter one.`;
      throw new AppError('TOO_LARGE', message);
    }
  }
  return { found: found.toSorted((a, b) => a.instance.from - b.instance.from), crowded };
}

const shown = (found: Found[]) =>
  found.map(({ series, instance }) => toOccurrence(series, instance));

/** Reads events, and works out their occurrences. */
@Injectable()
export class AgendaService {
  constructor(private readonly db: Db) {}

  async events(actor: Actor, ids: string[]) {
    return (await findEvents(this.db, actor, ids)).map(toEvent);
  }

  async occurrence({ actor, input }: Call<typeof getOccurrence>) {
    const event = await getEvent(this.db, actor, input.eventId);
    const zone = namedZone((await settingsOf(this.db, actor)).timeZone);
    const key = input.key && repeats(event) && findKey(event, input.key);
    return toDetail(event, key ? instanceAt(event, key, zone) : comingInstance(event, zone));
  }

  async occurrences({ actor, input }: Call<typeof listOccurrences>) {
    const { id } = await getCalendar(this.db, actor, input.calendarId);
    const view = viewOf(rangeOf(input), (await settingsOf(this.db, actor)).timeZone);
    const all = await findSeries(this.db, actor, view, Prisma.sql`k.id = ${id}::uuid`);
    return shown(expand(all, view, Infinity).found);
  }

  async agenda({ actor, input }: Call<typeof readAgenda>) {
    const view = viewOf(
      rangeOf(input),
      input.timeZone ?? (await settingsOf(this.db, actor)).timeZone,
    );
    const all = await findSeries(this.db, actor, view, seesEvent(actor));
    const { found, crowded } = expand(all, view, MAX_OF_ONE_SERIES);
    return { occurrences: shown(found), crowded: crowded.map(({ series }) => series.title) };
  }

  /** A week from today by default, or a year when it looks for something. */
  async read({ actor, input }: Call<typeof readCalendar>) {
    const { id, query } = input;
    const { timeZone } = await settingsOf(this.db, actor);
    const zone = namedZone(timeZone);
    const from = instantOf(zone, input.from ?? todayIn(zone));
    const to = input.to ? endOf(zone, input.to) : from + (query || id ? 366 : 7) * DAY;
    const view = viewOf({ from, to }, timeZone);
    const event = id && toEvent(await getEvent(this.db, actor, id));
    const where = Prisma.sql`${seesEvent(actor)} AND (${id ?? null}::uuid IS NULL OR i.id = ${id ?? null}::uuid)`;
    const sought = query?.toLowerCase() ?? '';
    const matches = ({ title, location }: { title?: string; location?: string }) =>
      `${title ?? ''}\n${location ?? ''}`.toLowerCase().includes(sought);
    const all = (await findSeries(this.db, actor, view, where)).filter((series) =>
      [series, ...Object.values(series.exceptions)].some((each) => each && matches(each)),
    );
    const limit = id && !input.to ? 5 : MAX_FOR_MODEL;
    const { found } = expand(all, view, MAX_FOR_MODEL + 1);
    const events = found
      .slice(0, limit + 1)
      .map(({ series, instance }) => toBrief(series, instance, zone));
    const next = events[limit];
    const calendars = await findCalendars(this.db, actor);
    return {
      timeZone,
      calendars: calendars.map(({ id: calendarId, name, visibility }) => ({
        id: calendarId,
        name,
        visibility,
      })),
      events: events.slice(0, limit),
      details: event ? detailsOf(event) : undefined,
      more: next && `There are more from ${next.start} on.`,
    };
  }

  async freeSlots({ actor, input }: Call<typeof findFreeSlots>) {
    const { timeZone } = await settingsOf(this.db, actor);
    const zone = namedZone(timeZone);
    const from = input.from ? instantOf(zone, parseWhen('from', input.from)) : Date.now();
    const to = input.to ? endOf(zone, parseWhen('to', input.to)) : from + 14 * DAY;
    const hours = { fromHour: input.fromHour ?? 9, toHour: input.toHour ?? 18 };
    if (to - from > MAX_SLOT_DAYS * DAY) {
      throw new AppError(
        'TOO_LARGE',
        `Look for a slot in at most ${MAX_SLOT_DAYS} days at a time.`,
      );
    }
    if (hours.toHour <= hours.fromHour)
      throw new AppError('INVALID', 'toHour must be after fromHour.');
    const view = viewOf({ from, to }, timeZone);
    const busy = await this.busyTimes(actor, [actor.userId, ...(input.userIds ?? [])], view);
    const wanted = { ...view, ...hours, minutes: input.minutes, weekends: input.weekends ?? false };
    const slots = [...freeStretches(busy, wanted).take(MAX_SLOTS)].map((free) => ({
      startsAt: instantText(free.from),
      endsAt: instantText(free.to),
      start: localText(zone, free.from),
      end: localText(zone, free.to),
    }));
    return { timeZone, slots };
  }

  /** Reads events that the caller may not see, so only their times leave here. */
  private async busyTimes(actor: Actor, userIds: string[], view: View): Promise<Range[]> {
    await requireMembers({ tx: this.db, actor }, userIds);
    const theirs = Prisma.sql`EXISTS (
      SELECT FROM unnest(${userIds}::uuid[]) AS person
      WHERE person = ANY(i.attendee_ids || CASE k.visibility WHEN 'PRIVATE' THEN k.owner_id ELSE i.organiser_id END)
        AND i.replies ->> person::text IS DISTINCT FROM 'DECLINED')`;
    const { found, crowded } = expand(
      await findSeries(this.db, actor, view, theirs),
      view,
      MAX_OF_ONE_SERIES,
    );
    const isBusy = ({ series, instance }: Found) => instance.override?.busy ?? series.busy;
    return [
      ...found.filter(isBusy).map(({ instance }) => ({ from: instance.from, to: instance.to })),
      ...crowded.filter(isBusy).map(({ instance }) => ({ from: instance.from, to: view.to })),
    ];
  }
}

function detailsOf(event: ReturnType<typeof toEvent>) {
  const { title, calendarId, description, timeZone, rule, busy, reminderMinutes } = event;
  const { organiserId, attendees, guests } = event;
  return {
    title,
    calendarId,
    description,
    timeZone,
    rule,
    busy,
    reminderMinutes,
    organiserId,
    attendees,
    guests,
  };
}

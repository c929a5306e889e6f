import type { BriefEvent, CalendarEvent, Occurrence, OccurrenceDetail } from '#libs/contracts';
import type { EventRow } from './kinds.ts';
import { type Instance, instancesOf, spanOf, timesOf } from './occurrences.ts';
import type { ListedSeries } from './queries.ts';
import { lastStartOf, repeats, type Series, timingAt, zoneOf } from './series.ts';
import { Budget } from './time/expand.ts';
import { DAY } from './time/wall.ts';
import { utc, wallIn, type Zone } from './time/zones.ts';
import { localText } from './when.ts';

const weekday = new Intl.DateTimeFormat('en', { weekday: 'short', timeZone: 'UTC' });

export function instanceAt(series: Series, key: string, viewer: Zone): Instance {
  const override = series.exceptions[key] ?? undefined;
  return { key, override, ...spanOf(timingAt(series, key), zoneOf(series), viewer) };
}

/** The first occurrence that has not ended by an instant, if there is one within eight years. */
export function nextInstance(
  series: Series,
  viewer: Zone,
  from: number,
  fits: (instance: Instance) => boolean = () => true,
) {
  const bounded = { ...series, lastStart: lastStartOf(series) };
  const budget = new Budget();
  for (const days of [1 / 24, 1, 32, 367, 8 * 366]) {
    const view = { from, to: from + days * DAY, zone: viewer, budget };
    // The rule's come in order, so its first is enough. The extra and the moved ones do not.
    const [first] = [
      ...instancesOf(bounded, view).filter(fits).take(1),
      ...instancesOf({ ...bounded, rule: null }, view).filter(fits),
    ].toSorted((a, b) => a.from - b.from);
    if (first) return first;
  }
  return undefined;
}

/** The next occurrence, or the first if none is to come. */
export function comingInstance(series: Series, viewer: Zone): Instance {
  const first = instanceAt(series, series.start, viewer);
  if (!repeats(series)) return first;
  return (
    nextInstance(series, viewer, Date.now()) ?? nextInstance(series, viewer, first.from) ?? first
  );
}

export function toEvent(event: EventRow): CalendarEvent {
  return {
    ...event,
    ...timesOf(spanOf(event, zoneOf(event), utc)),
    attendees: event.attendeeIds.map((userId) => ({
      userId,
      reply: event.replies[userId] ?? null,
    })),
  };
}

export function toDetail(event: EventRow, instance: Instance): OccurrenceDetail {
  const { title, description, location, busy } = { ...event, ...instance.override };
  const key = repeats(event) ? instance.key : null;
  return { event: toEvent(event), key, title, description, location, busy, ...timesOf(instance) };
}

export function toOccurrence(series: ListedSeries, instance: Instance): Occurrence {
  const { startsAt, endsAt, startsOn, endsOn } = timesOf(instance);
  return {
    eventId: series.id,
    calendarId: series.calendarId,
    key: repeats(series) ? instance.key : null,
    title: instance.override?.title ?? series.title,
    location: instance.override?.location ?? series.location,
    startsAt,
    endsAt,
    startsOn,
    endsOn,
    declined: series.declined,
    byAgent: series.byAgent,
  };
}

type Named = Series & Pick<EventRow, 'id' | 'title' | 'location'>;

export function toBrief(series: Named, instance: Instance, zone: Zone): BriefEvent {
  const { startsOn, endsOn } = timesOf(instance);
  return {
    id: series.id,
    occurrence: repeats(series) ? instance.key : undefined,
    title: instance.override?.title ?? series.title,
    start: startsOn ?? localText(zone, instance.from),
    end: endsOn ?? localText(zone, instance.to),
    weekday: weekday.format(instance.days?.from ?? wallIn(zone, instance.from)),
    location: (instance.override?.location ?? series.location) || undefined,
  };
}

import {
  type Duration,
  keyOf,
  type Override,
  ruleStarts,
  type Series,
  type Timing,
  wallOfStart,
  zoneOf,
} from './series.ts';
import type { Budget, Range } from './time/expand.ts';
import { DAY, dayText, END_OF_TIME, instantText, isDay, SECOND } from './time/wall.ts';
import type { Wall } from './time/wall.ts';
import { instantIn, wallIn, type Zone } from './time/zones.ts';

/** Instants. A day runs from midnight to midnight for whoever looks at it. */
export type Span = Range & { days: Range | null };

export type Instance = Span & { key: string; override?: Override };

/** A series with what `lastStartOf` gives for it, which is stored because COUNT is slow to follow. */
export type BoundedSeries = Series & { lastStart: Wall | null };

export type View = Range & { zone: Zone; budget: Budget };

export const lengthOf = ({ days, seconds }: Duration) => days * DAY + seconds * SECOND;

function daySpan(first: Wall, { days }: Duration, viewer: Zone): Span {
  const next = Math.min(first + days * DAY, END_OF_TIME + DAY);
  const [from, to] = [instantIn(viewer, first), instantIn(viewer, next)];
  return { from, to, days: { from: first, to: next } };
}

function timedSpan(from: number, { days, seconds }: Duration, zone: Zone): Span {
  const afterDays = days ? instantIn(zone, wallIn(zone, from) + days * DAY) : from;
  return { from, to: Math.min(afterDays + seconds * SECOND, END_OF_TIME), days: null };
}

export function spanOf({ start, duration }: Timing, zone: Zone, viewer: Zone): Span {
  if (isDay(start)) return daySpan(Date.parse(start), duration, viewer);
  const from = start.endsWith('Z') ? Date.parse(start) : instantIn(zone, Date.parse(`${start}Z`));
  return timedSpan(from, duration, zone);
}

/** The fields of the API. `endsOn` is the last day. */
export function timesOf({ from, to, days }: Span) {
  if (days) {
    const [startsOn, endsOn] = [dayText(days.from), dayText(days.to - DAY)];
    return { startsAt: null, endsAt: null, startsOn, endsOn };
  }
  return { startsAt: instantText(from), endsAt: instantText(to), startsOn: null, endsOn: null };
}

const overlaps = (span: Span, { from, to }: Range) =>
  span.from < to && (span.to > from || span.from >= from);

/** The wall times at which something of this length can start and still touch the view. */
function wallRange(view: Range, zone: Zone, length: number): Range {
  const offsetsNear = (instant: number) => [zone(instant - DAY), zone(instant + DAY)];
  const earliest = view.from - length;
  return {
    from: earliest + Math.min(...offsetsNear(earliest), ...offsetsNear(view.from)),
    to: view.to + Math.max(...offsetsNear(view.to)),
  };
}

/** Those that touch the view: first the rule's in order, then the extra and the moved ones. */
export function* instancesOf(series: BoundedSeries, view: View): Generator<Instance> {
  const { duration, exceptions } = series;
  const allDay = isDay(series.start);
  const zone = zoneOf(series);
  const range = wallRange(view, allDay ? view.zone : zone, lengthOf(duration));
  const extras = new Map(
    series.extras.map((extra) => [keyOf(series, wallOfStart(zone, extra.start)), extra]),
  );
  // An hour that a clock change skips lands on the next one, which must not then come twice.
  const given = new Set<number>();
  for (const wall of ruleStarts(series, series.lastStart, range, view.budget)) {
    const span = allDay
      ? daySpan(wall, duration, view.zone)
      : timedSpan(instantIn(zone, wall), duration, zone);
    if (!overlaps(span, view) || given.has(span.from)) continue;
    given.add(span.from);
    const key = keyOf(series, wall);
    if (!(key in exceptions || extras.has(key)))
      yield { key, from: span.from, to: span.to, days: span.days };
  }
  for (const [key, extra] of extras) {
    const span = spanOf(extra, zone, view.zone);
    if (!(key in exceptions) && overlaps(span, view)) yield { key, ...span };
  }
  for (const [key, override] of Object.entries(exceptions)) {
    if (!override) continue;
    const span = spanOf(override, zone, view.zone);
    if (overlaps(span, view)) yield { key, ...span, override };
  }
}

/** Instants that enclose every occurrence, for a viewer in any zone. `to` is null for no end. */
export function reachOf(series: BoundedSeries): { from: number; to: number | null } {
  const zone = zoneOf(series);
  const moved = Object.values(series.exceptions).filter((override) => override !== null);
  const spans = [series, ...series.extras, ...moved].map((timing) => spanOf(timing, zone, zone));
  const from = Math.min(...spans.map((span) => span.from)) - 2 * DAY;
  if (series.lastStart === null) return { from, to: null };
  const ends = [series.lastStart + lengthOf(series.duration), ...spans.map((span) => span.to)];
  return { from, to: Math.max(...ends) + 2 * DAY };
}

import { Temporal } from 'temporal-polyfill';
import type { OccurrenceFragment } from '../generated/graphql.ts';
import { formatDay, formatInstant } from '../i18n/format.ts';
import { timeZone } from '../i18n/language.ts';

type Shown = Pick<OccurrenceFragment, 'startsAt' | 'endsAt' | 'startsOn' | 'endsOn'>;

/** Two days, of which `end` is the last, or two times on the person's wall clock. */
export interface Span {
  start: string;
  end: string;
}

export const isDay = (text: string) => text.length === 10;

export const addTo = (day: string, length: Temporal.DurationLike) =>
  Temporal.PlainDate.from(day).add(length).toString();

/** As a `datetime-local` field has it. */
export const wallTime = (instant: string) =>
  Temporal.Instant.from(instant)
    .toZonedDateTimeISO(timeZone())
    .toPlainDateTime()
    .toString({ smallestUnit: 'minute' });

/** As the API takes it: a day stays a day, and a time becomes an instant. */
export const forApi = (text: string) =>
  isDay(text)
    ? text
    : Temporal.PlainDateTime.from(text).toZonedDateTime(timeZone()).toInstant().toString();

export function spanOf({ startsAt, endsAt, startsOn, endsOn }: Shown): Span {
  if (startsAt && endsAt) return { start: wallTime(startsAt), end: wallTime(endsAt) };
  return { start: startsOn ?? '', end: endsOn ?? '' };
}

export const minutesIn = ({ start, end }: Span) =>
  Temporal.PlainDateTime.from(start).until(end).total('minutes');

/** The same length from another start. */
export function startingAt(span: Span, start: string): Span {
  const end = Temporal.PlainDateTime.from(start).add({ minutes: Math.max(0, minutesIn(span)) });
  return { start, end: end.toString().slice(0, start.length) };
}

export function describeSpan(shown: Shown): string {
  const { start, end } = spanOf(shown);
  const dayOf = (text: string) => formatDay(text.slice(0, 10), { weekday: 'short' });
  if (!shown.startsAt || !shown.endsAt)
    return start === end ? dayOf(start) : `${dayOf(start)} – ${dayOf(end)}`;
  const [from, to] = [shown.startsAt, shown.endsAt].map((at) =>
    formatInstant(at, { timeStyle: 'short' }),
  );
  const lastDay = dayOf(start) === dayOf(end) ? '' : `${dayOf(end)}, `;
  return `${dayOf(start)}, ${from} – ${lastDay}${to}`;
}

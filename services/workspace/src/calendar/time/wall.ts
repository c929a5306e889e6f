import { cached } from './cached.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const END_OF_TIME = Date.UTC(9999, 11, 31);

/** What a clock on the wall shows, as the milliseconds that it would be in UTC. */
export type Wall = number;

/** Tells `2027-03-01` from `2027-03-01T09:00:00`. */
export const isDay = (text: string) => text.length === 10;

export const wallOf = (text: string): Wall => Date.parse(isDay(text) ? text : `${text}Z`);

// A month of occurrences shares a few days and times, and `toISOString` would be most of its cost.
const textOfDay = cached((day: number) => new Date(day * DAY).toISOString().slice(0, 10));
const textOfTime = cached((time: number) => new Date(time).toISOString().slice(10, 19));

export const dayText = (wall: Wall) => textOfDay(Math.floor(wall / DAY));
export const wallText = (wall: Wall) => dayText(wall) + textOfTime(modulo(wall, DAY));
export const instantText = (instant: number) => `${wallText(instant)}Z`;

export const modulo = (value: number, by: number) => value - Math.floor(value / by) * by;
export const midnightOf = (wall: Wall): Wall => wall - modulo(wall, DAY);

/** Monday is 0. */
export const weekdayOf = (wall: Wall) => modulo(Math.floor(wall / DAY) + 3, 7);

/** The month may run past the year's end. `Date.UTC` would take year 1 for 1901. */
export const firstOfMonth = (year: number, month: number): Wall =>
  new Date(0).setUTCFullYear(year, month, 1);

/** A date or time as iCalendar writes it. */
export type Stamp = { wall: Wall; form: 'day' | 'local' | 'utc' };

const STAMP = /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?)?(Z)?$/i;

/** Null for what is no real date. */
export function parseStamp(text: string): Stamp | null {
  const [, year, month, day, hour, minute = '00', second = '00', utc] =
    STAMP.exec(text.replaceAll(/\s/g, '')) ?? [];
  const date = `${year}-${month}-${day}`;
  const wall = wallOf(`${date}T${hour ?? '00'}:${minute}:${second === '60' ? '59' : second}`);
  if (Number.isNaN(wall) || dayText(wallOf(date)) !== date) return null;
  if (!hour) return { wall, form: 'day' };
  return { wall, form: utc ? 'utc' : 'local' };
}

export function stampText({ wall, form }: Stamp): string {
  const write = { day: dayText, local: wallText, utc: instantText }[form];
  return write(wall).replaceAll(/[-:]/g, '');
}

import { cached } from './cached.ts';
import { Budget, patternOf } from './expand.ts';
import { parseRule } from './rule.ts';
import { DAY, firstOfMonth, midnightOf, SECOND, type Wall } from './wall.ts';

/** Gives how far the wall clock is ahead of UTC at an instant, in milliseconds. */
export type Zone = (instant: number) => number;

/** A STANDARD or DAYLIGHT part of a VTIMEZONE. Its times are on the clock of `offsetFrom`. */
export type Observance = {
  starts: Wall[];
  rule: string | null;
  offsetFrom: number;
  offsetTo: number;
};

/** A zone's yearly rule is looked for this far back from its end, or from the year asked about. */
const LOOK_BACK = 2 * 366 * DAY;

export const utc: Zone = () => 0;
export const wallIn = (zone: Zone, instant: number): Wall => instant + zone(instant);

/** By RFC 5545, a time that comes twice is the first, and a skipped one has the earlier offset. */
export function instantIn(zone: Zone, wall: Wall): number {
  const before = zone(wall - DAY);
  if (zone(wall - before) === before) return wall - before;
  const after = zone(wall + DAY);
  return wall - (zone(wall - after) === after ? after : before);
}

/** Reads `+01:00`, `-0500` or `+005328`, wherever it stands in the text. */
export function offsetIn(text: string): number | null {
  const [, sign, hours, minutes = 0, seconds = 0] =
    /([+-])(\d\d?)(?:[:.]?(\d\d))?(?::?(\d\d))?/.exec(text) ?? [];
  if (!sign || Number(hours) > 23) return null;
  const size = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * SECOND;
  return sign === '-' ? 0 - size : size;
}

/** The first second of the new offset, between two instants whose offsets differ. */
export function changeBetween(zone: Zone, from: number, to: number): number {
  const before = zone(from);
  let [low, high] = [from, to];
  while (high - low > SECOND) {
    const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND;
    if (zone(middle) === before) low = middle;
    else high = middle;
  }
  return high;
}

/** A zone of the time zone database. Intl takes microseconds, so it is asked once for each day. */
export const namedZone = cached((timeZone: string): Zone => {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const ask: Zone = (instant) => offsetIn(format.format(instant)) ?? 0;
  const dayOf = cached((midnight: number) => {
    const [before, after] = [ask(midnight), ask(midnight + DAY)];
    const change = before === after ? midnight : changeBetween(ask, midnight, midnight + DAY);
    return { before, after, change };
  });
  return (instant) => {
    const { before, after, change } = dayOf(midnightOf(instant));
    return instant < change ? before : after;
  };
}, 200);

/** The onsets of an observance that can matter in a year, as instants. */
function onsetsNear({ starts, rule: text, offsetFrom }: Observance, year: number): number[] {
  const [anchor] = starts;
  const walls = [...starts];
  if (text && anchor !== undefined) {
    const rule = parseRule(text);
    const until = rule.until ? rule.until.wall + DAY : Infinity;
    const counted = firstOfMonth(new Date(anchor).getUTCFullYear() + (rule.count ?? 10_000), 0);
    const to = Math.min(firstOfMonth(year + 1, 1), until, counted);
    const range = { from: Math.max(anchor, to - LOOK_BACK), to };
    walls.push(...patternOf(rule, anchor, range, new Budget()));
  }
  return walls.map((wall) => wall - offsetFrom);
}

const describedZones = new Map<string, Zone>();

/** A zone that a file describes itself, in a VTIMEZONE. */
export function describedZone(observances: Observance[]): Zone {
  const key = JSON.stringify(observances);
  const known = describedZones.get(key);
  if (known) return known;
  const changesNear = cached(
    (year: number) =>
      observances
        .flatMap((part) => onsetsNear(part, year).map((at) => ({ at, part })))
        .toSorted((a, b) => a.at - b.at),
    200,
  );
  const zone: Zone = (instant) => {
    const changes = changesNear(new Date(instant).getUTCFullYear());
    const last = changes.findLast(({ at }) => at <= instant);
    return last?.part.offsetTo ?? changes[0]?.part.offsetFrom ?? 0;
  };
  if (describedZones.size >= 200) describedZones.clear();
  describedZones.set(key, zone);
  return zone;
}

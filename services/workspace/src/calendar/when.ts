import { AppError } from '#libs/contracts';
import { type Duration, type Timing, wallOfStart } from './series.ts';
import { DAY, dayText, END_OF_TIME, HOUR, instantText, isDay, midnightOf } from './time/wall.ts';
import { parseStamp, SECOND, wallOf, wallText } from './time/wall.ts';
import { instantIn, offsetIn, wallIn, type Zone } from './time/zones.ts';

const WHEN = /^(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?$/;
const EARLIEST = Date.UTC(1000, 0, 1);

/** A caller's day or time as a `Timing` has it: a day, a wall time, or an instant in UTC. */
export function parseWhen(field: string, text: string): string {
  const [, local = '', offset] = WHEN.exec(text) ?? [];
  const stamp = parseStamp(local.replace(' ', 'T'));
  if (!stamp || stamp.wall < EARLIEST || stamp.wall >= END_OF_TIME) {
    const message = `${field}: Expected a day such as 2027-03-01, or a time such as 2027-03-01T09:00.`;
    throw new AppError('INVALID', message);
  }
  if (stamp.form === 'day') return dayText(stamp.wall);
  return offset ? instantText(stamp.wall - (offsetIn(offset) ?? 0)) : wallText(stamp.wall);
}

export function instantOf(zone: Zone, when: string): number {
  return when.endsWith('Z') ? Date.parse(when) : instantIn(zone, wallOf(when));
}

/** The instant at which a range ends. A day is part of it. */
export function endOf(zone: Zone, when: string): number {
  return isDay(when) ? instantIn(zone, wallOf(when) + DAY) : instantOf(zone, when);
}

/** A time on a zone's wall clock, unless only the instant can say it: the second 01:30 of a night. */
export function startIn(zone: Zone, instant: number): string {
  const wall = wallIn(zone, instant);
  return instantIn(zone, wall) === instant ? wallText(wall) : instantText(instant);
}

function durationBetween(zone: Zone, start: string, end: string): Duration {
  if (isDay(start) !== isDay(end)) {
    throw new AppError('INVALID', 'start and end must both be days, or both be times.');
  }
  const duration = isDay(start)
    ? { days: (wallOf(end) - wallOf(start)) / DAY + 1, seconds: 0 }
    : { days: 0, seconds: (instantOf(zone, end) - instantOf(zone, start)) / SECOND };
  if (isDay(start) ? duration.days > 0 : duration.seconds >= 0) return duration;
  throw new AppError('INVALID', 'An event cannot end before it starts.');
}

export const usualDuration = (start: string): Duration =>
  isDay(start) ? { days: 1, seconds: 0 } : { days: 0, seconds: HOUR / SECOND };

type Asked = { start?: string | null; end?: string | null };
/** The zone of the caller's times, and the event's own. */
export type Clocks = { caller: Zone; event: Zone };

/** The timing that a caller asks for, on the event's clock. Without an end it keeps its length. */
export function retime(now: Timing, asked: Asked, { caller, event }: Clocks): Timing {
  const onEventClock = (field: string, text: string) => {
    const when = parseWhen(field, text);
    const asItIs = isDay(when) || (caller === event && !when.endsWith('Z'));
    return asItIs ? when : startIn(event, instantOf(caller, when));
  };
  const start = asked.start ? onEventClock('start', asked.start) : now.start;
  if (asked.end) {
    return { start, duration: durationBetween(event, start, onEventClock('end', asked.end)) };
  }
  const sameKind = isDay(start) === isDay(now.start);
  return { start, duration: sameKind ? now.duration : usualDuration(start) };
}

/** A series repeats by the wall clock, so its start cannot be an instant. */
export function onWallClock(zone: Zone, timing: Timing): Timing {
  if (!timing.start.endsWith('Z')) return timing;
  return { ...timing, start: wallText(wallOfStart(zone, timing.start)) };
}

export const todayIn = (zone: Zone) => dayText(midnightOf(wallIn(zone, Date.now())));

/** To the minute, as results for a model show it. */
export const localText = (zone: Zone, instant: number) =>
  wallText(wallIn(zone, instant)).slice(0, 16);

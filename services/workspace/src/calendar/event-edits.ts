import { isDeepStrictEqual } from 'node:util';
import { AppError, type EventPatch, type EventTarget } from '#libs/contracts';
import type { EventContent } from './kinds.ts';
import { spanOf } from './occurrences.ts';
import { moveSeries, splitSeries, withRule } from './series-edits.ts';
import { type Details, keysAt, lastStartOf, repeats, type Series } from './series.ts';
import { ruleStarts, timingAt, zoneOf } from './series.ts';
import { Budget } from './time/expand.ts';
import { END_OF_TIME, isDay, wallOf } from './time/wall.ts';
import { namedZone, utc } from './time/zones.ts';
import { onWallClock, parseWhen, retime, startIn } from './when.ts';

const MAX_EXCEPTIONS = 5000;
const DETAILS = ['title', 'description', 'location', 'busy'] as const;

/** Which part of a series is meant. `key` is null for the series as it first starts. */
export type Part =
  | { scope: 'ALL'; key: string | null }
  | { scope: 'THIS' | 'FOLLOWING'; key: string };

export function findKey(series: Series, occurrence: string): string {
  const text = parseWhen('occurrence', occurrence);
  const [key] = (
    text.endsWith('Z') ? [] : keysAt(series, lastStartOf(series), text, new Budget())
  ).filter((found) => series.exceptions[found] !== null);
  if (key) return key;
  throw new AppError('NOT_FOUND', `The series has no occurrence ${occurrence}. Read it again.`);
}

export function partOf(series: Series, { occurrence, scope }: Omit<EventTarget, 'id'>): Part {
  if (!repeats(series)) return { scope: 'ALL', key: null };
  if (occurrence) return { scope: scope ?? 'THIS', key: findKey(series, occurrence) };
  if (!scope || scope === 'ALL') return { scope: 'ALL', key: null };
  throw new AppError('INVALID', `The scope ${scope} needs an occurrence.`);
}

function detailsIn({ title, description, location, busy }: EventPatch): Partial<Details> {
  return {
    ...(title && { title }),
    ...(description !== undefined && { description: description ?? '' }),
    ...(location !== undefined && { location: location ?? '' }),
    ...(typeof busy === 'boolean' && { busy }),
  };
}

function withException<E extends Series>(
  event: E,
  key: string,
  value: Series['exceptions'][string],
): E {
  const exceptions = { ...event.exceptions, [key]: value };
  if (Object.keys(exceptions).length <= MAX_EXCEPTIONS) return { ...event, exceptions };
  const message = `A series can have ${MAX_EXCEPTIONS} exceptions. Split it with the scope FOLLOWING.`;
  throw new AppError('TOO_LARGE', message);
}

/** Changes one occurrence within its series. */
export function editOne<E extends EventContent>(
  event: E,
  key: string,
  patch: EventPatch,
  callerZone: string,
): E {
  const clocks = { caller: namedZone(patch.timeZone ?? callerZone), event: zoneOf(event) };
  const timing = retime(timingAt(event, key), patch, clocks);
  return withException(event, key, { ...event.exceptions[key], ...detailsIn(patch), ...timing });
}

/** One occurrence as an event by itself, and the series without it. */
export function detach<E extends EventContent>(event: E, key: string): { head: E; tail: E } {
  const own = { ...event.exceptions[key], ...timingAt(event, key) };
  return {
    head: withException(event, key, null),
    tail: { ...event, ...own, rule: null, extras: [], exceptions: {} },
  };
}

/** Changes a single event, or every occurrence of a series as the one with this key changes. */
export function editAll<E extends EventContent>(
  event: E,
  key: string | null,
  patch: EventPatch,
  callerZone: string,
): E {
  const details = detailsIn(patch);
  const exceptions = Object.entries(event.exceptions).map(([at, override]) => {
    const own = override && { ...override };
    for (const name of DETAILS) if (name in details) delete own?.[name];
    return [at, own] as const;
  });
  const described = { ...event, ...details, exceptions: Object.fromEntries(exceptions) };
  const newRule = patch.rule !== undefined && patch.rule !== event.rule ? patch.rule : undefined;
  if (newRule === undefined) return retimeAll(described, key, patch, callerZone);
  if (newRule === null) {
    const single = key === null ? withRule(described, null) : detach(described, key).tail;
    return retimeAll(single, null, patch, callerZone);
  }
  // A daily rule fits any day, so it stands in while the series moves to where the new one applies.
  const loose = { ...described, rule: described.rule && 'FREQ=DAILY' };
  const moved = retimeAll(loose, key, patch, callerZone);
  return withRule({ ...moved, ...onWallClock(zoneOf(moved), moved) }, newRule);
}

function retimeAll<E extends EventContent>(
  event: E,
  key: string | null,
  patch: EventPatch,
  callerZone: string,
): E {
  const rezoned = patch.timeZone && patch.timeZone !== event.timeZone ? patch.timeZone : null;
  const clock = rezoned
    ? { timeZone: rezoned, zoneRules: null }
    : { timeZone: event.timeZone, zoneRules: event.zoneRules };
  const zone = zoneOf(clock);
  const was =
    key === null ? { start: event.start, duration: event.duration } : timingAt(event, key);
  const keepsInstant = rezoned && !isDay(was.start);
  const now = keepsInstant
    ? { ...was, start: startIn(zone, spanOf(was, zoneOf(event), utc).from) }
    : was;
  const timing = retime(now, patch, {
    caller: namedZone(patch.timeZone ?? callerZone),
    event: zone,
  });
  if (!rezoned && isDeepStrictEqual(timing, was)) return event;
  if (!repeats(event)) return { ...event, ...clock, ...timing };
  return moveSeries(event, key ?? event.start, { ...clock, ...onWallClock(zone, timing) });
}

/** The series without one occurrence, or without it and those after it. Null if none is left. */
export function without<E extends EventContent>(event: E, part: Part): E | null {
  if (part.scope === 'ALL') return null;
  const { key } = part;
  const rest =
    part.scope === 'THIS' ? withException(event, key, null) : splitSeries(event, key).head;
  return rest && hasAny(rest) ? rest : null;
}

function hasAny(series: Series): boolean {
  const cancelled = new Set<number>();
  for (const [key, override] of Object.entries(series.exceptions)) {
    if (override) return true;
    cancelled.add(wallOf(key));
  }
  const range = { from: wallOf(series.start), to: END_OF_TIME };
  const last = lastStartOf(series);
  if (last === null || series.extras.length > 0) return true;
  return ruleStarts(series, last, range, new Budget()).some((wall) => !cancelled.has(wall));
}

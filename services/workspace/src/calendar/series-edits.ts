import { AppError } from '#libs/contracts';
import {
  fitRule,
  keyOf,
  lastStartOf,
  ruleStarts,
  type Series,
  type Timing,
  timingAt,
  untilAt,
  wallOfStart,
  zoneOf,
} from './series.ts';
import { Budget, patternOf } from './time/expand.ts';
import { weekdayPlaceInMonth } from './time/rule-days.ts';
import { badRule, parseRule, type Rule, ruleText } from './time/rule.ts';
import { DAY, END_OF_TIME, midnightOf, modulo, SECOND, weekdayOf } from './time/wall.ts';
import { type Wall, wallOf } from './time/wall.ts';

const HALF_MONTH = 16 * DAY;
/** Long enough for any day of the year to fall on any weekday. */
const SEARCH_SPAN = 40 * 366 * DAY;

const keep = <T>(entries: Record<string, T>, wanted: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(entries).filter(([key]) => wanted(key)));

/** Cuts a series before an occurrence. The head is null if nothing comes before it. */
export function splitSeries<S extends Series>(series: S, key: string): { head: S | null; tail: S } {
  const [first, cut] = [wallOf(series.start), wallOf(key)];
  if (cut <= first) return { head: null, tail: series };
  const zone = zoneOf(series);
  const part = (later: boolean) => ({
    ...series,
    extras: series.extras.filter(({ start }) => wallOfStart(zone, start) >= cut === later),
    exceptions: keep(series.exceptions, (other) => wallOf(other) >= cut === later),
  });
  const [last, budget] = [lastStartOf(series), new Budget()];
  const [next] = ruleStarts(series, last, { from: cut, to: cut + SEARCH_SPAN }, budget);
  if (!series.rule || next === undefined) {
    const tail = part(true);
    const extras = tail.extras.filter(({ start }) => wallOfStart(zone, start) !== cut);
    const { duration } = timingAt(series, key);
    return { head: part(false), tail: { ...tail, start: key, duration, rule: null, extras } };
  }
  const rule = parseRule(series.rule);
  const before = () => [...ruleStarts(series, last, { from: first, to: cut }, budget)].length;
  const until = untilAt(series, cut - SECOND);
  return {
    head: { ...part(false), rule: ruleText({ ...rule, count: undefined, until }) },
    tail: {
      ...part(true),
      start: keyOf(series, next),
      rule: ruleText({ ...rule, count: rule.count && rule.count - before() }),
    },
  };
}

/** The rule that gives `to` where this one gave `from`: Mondays become Tuesdays. */
function movedRule(rule: Rule, from: Wall, to: Wall): Rule {
  const days = (midnightOf(to) - midnightOf(from)) / DAY;
  if (days === 0) return rule;
  const turn = (weekday: number) => modulo(weekday + days, 7);
  const date = new Date(to);
  const by = { ...rule.by };
  if (rule.freq !== 'MONTHLY' && rule.freq !== 'YEARLY') {
    const weekdays = rule.weekdays?.map(({ weekday }) => ({ weekday: turn(weekday), nth: 0 }));
    const weekStart = rule.interval > 1 && weekdays ? turn(rule.weekStart) : rule.weekStart;
    return { ...rule, weekdays, weekStart };
  }
  if (by.BYMONTH?.length === 1) by.BYMONTH = [date.getUTCMonth() + 1];
  if (by.BYMONTHDAY?.length === 1) by.BYMONTHDAY = [date.getUTCDate()];
  const [only, another] = rule.weekdays ?? [];
  if (!only || another) return { ...rule, by };
  const [place, among] = weekdayPlaceInMonth(midnightOf(to));
  const nth = place === 5 || (only.nth < 0 && place === among) ? -1 : place;
  if (by.BYSETPOS?.length === 1) by.BYSETPOS = [nth];
  return { ...rule, by, weekdays: [{ weekday: weekdayOf(to), nth: only.nth && nth }] };
}

const fits = (rule: Rule, anchor: Wall, wall: Wall, budget: Budget) =>
  !patternOf(rule, anchor, { from: wall, to: wall + SECOND }, budget).next().done;

/** Gives the new start of each occurrence. Months differ, so theirs snap to the rule's nearest. */
function mover(rule: Rule | null, from: Wall, to: Wall) {
  const budget = new Budget();
  return (wall: Wall): Wall => {
    const moved = wall + to - from;
    if (rule?.freq !== 'MONTHLY' && rule?.freq !== 'YEARLY') return moved;
    const range = { from: moved - HALF_MONTH, to: moved + HALF_MONTH };
    const near = [...patternOf(rule, to, range, budget)];
    return near.toSorted((a, b) => Math.abs(a - moved) - Math.abs(b - moved))[0] ?? moved;
  };
}

type Destination = Timing & Pick<Series, 'timeZone' | 'zoneRules'>;

/**
 * Moves every occurrence as the one with this key moves to `destination`, whose start is a day or a
 * wall time. Cancelled ones stay cancelled, and those that were moved by themselves stay put.
 */
export function moveSeries<S extends Series>(series: S, key: string, destination: Destination): S {
  const [from, to] = [wallOf(key), wallOf(destination.start)];
  const was = series.rule ? parseRule(series.rule) : null;
  const rule = was && movedRule(was, from, to);
  const budget = new Budget();
  if (was && rule && fits(was, wallOf(series.start), from, budget) && !fits(rule, to, to, budget)) {
    const message = `The series cannot move there by its rule, ${series.rule}. Change the rule too, or move one occurrence.`;
    throw new AppError('INVALID', message);
  }
  const move = from === to ? (wall: Wall) => wall : mover(rule, from, to);
  const zone = zoneOf(series);
  const moved = (start: string) => keyOf(destination, move(wallOfStart(zone, start)));
  const { duration } = destination;
  const exceptions = Object.entries(series.exceptions).map(([old, override]) => {
    const follows = override && (old === key || override.start === old);
    return [moved(old), follows ? { ...override, start: moved(old), duration } : override] as const;
  });
  const next: S = {
    ...series,
    ...destination,
    start: moved(series.start),
    extras: series.extras.map(({ start }) => ({
      start: keyOf(destination, wallOfStart(zone, start) + to - from),
      duration,
    })),
    exceptions: Object.fromEntries(exceptions),
  };
  if (!rule) return next;
  const until = rule.until && untilAt(next, move(lastMatch(series)));
  return { ...next, rule: fitRule(next, { ...rule, until }) };
}

/** The last start of a series that ends. UNTIL may lie well after it. */
function lastMatch(series: Series): Wall {
  const last = lastStartOf(series) ?? END_OF_TIME;
  for (const days of [1, 32, 367]) {
    const range = { from: last - days * DAY, to: last + SECOND };
    const found = [...ruleStarts(series, last, range, new Budget())].at(-1);
    if (found !== undefined) return found;
  }
  return last;
}

/** Gives a series another rule, or none. It starts at the first match, and keeps the exceptions that still apply. */
export function withRule<S extends Series>(series: S, text: string | null): S {
  if (text === null) return { ...series, rule: null, extras: [], exceptions: {} };
  const rule = parseRule(fitRule(series, parseRule(text)));
  const [anchor, budget] = [wallOf(series.start), new Budget()];
  const [first] = patternOf(rule, anchor, { from: anchor, to: anchor + SEARCH_SPAN }, budget);
  if (first === undefined) throw badRule('matches no day');
  const next = { ...series, start: keyOf(series, first), rule: ruleText(rule) };
  if (rule.until && rule.until.wall < untilAt(next, first).wall) {
    throw badRule('ends before its first occurrence');
  }
  const last = lastStartOf(next);
  const applies = (key: string) =>
    !ruleStarts(next, last, { from: wallOf(key), to: wallOf(key) + SECOND }, budget).next().done;
  return { ...next, exceptions: keep(series.exceptions, applies) };
}

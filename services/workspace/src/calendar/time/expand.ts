import { AppError } from '#libs/contracts';
import { dayFilter } from './rule-days.ts';
import type { Rule } from './rule.ts';
import { DAY, firstOfMonth, HOUR, midnightOf, MINUTE, modulo, SECOND, type Wall } from './wall.ts';

const MAX_STEPS = 1_500_000;

/** Bounds the work of one request, whatever its rules and its range. */
export class Budget {
  #left = MAX_STEPS;

  spend(steps: number): void {
    if ((this.#left -= steps) >= 0) return;
    throw new AppError('TOO_LARGE', 'Too much repeats in this range. Ask for a shorter one.');
  }
}

/** From `from` up to, but without, `to`. */
export type Range = { from: number; to: number };

type Periods = { indexOf(wall: Wall): number; startOf(index: number): Wall };

const ofDays = (days: number, origin: Wall): Periods => ({
  indexOf: (wall) => Math.floor((wall - origin) / (days * DAY)),
  startOf: (index) => origin + index * days * DAY,
});

const ofMonths = (months: number): Periods => ({
  indexOf(wall) {
    const date = new Date(wall);
    return Math.floor((date.getUTCFullYear() * 12 + date.getUTCMonth()) / months);
  },
  startOf: (index) => firstOfMonth(0, index * months),
});

const A_MONDAY = Date.UTC(1970, 0, 5);
const CLOCK_UNITS: Partial<Record<Rule['freq'], number>> = {
  HOURLY: HOUR,
  MINUTELY: MINUTE,
  SECONDLY: SECOND,
};
const CLOCK_PARTS = [
  ['BYHOUR', HOUR, 24],
  ['BYMINUTE', MINUTE, 60],
  ['BYSECOND', SECOND, 60],
] as const;

export const repeatsWithinDay = (rule: Rule) => rule.freq in CLOCK_UNITS;

function periodsOf({ freq, weekStart }: Rule): Periods {
  if (freq === 'YEARLY') return ofMonths(12);
  if (freq === 'MONTHLY') return ofMonths(1);
  return freq === 'WEEKLY' ? ofDays(7, A_MONDAY + weekStart * DAY) : ofDays(1, 0);
}

/**
 * The times in a range that fit a rule's pattern, in order. The anchor only sets the phase and the
 * defaults: it, COUNT and UNTIL bound nothing here. The cost follows the range and not the age of
 * the series, which is why this does not use the iterator of ical.js.
 */
export function* patternOf(rule: Rule, anchor: Wall, range: Range, budget: Budget) {
  const isOn = dayFilter(rule, anchor);
  const unit = CLOCK_UNITS[rule.freq];
  const timesOn = unit ? clockTimes(rule, anchor, unit, budget) : dayTimes(rule, anchor, budget);
  const periods = periodsOf(rule);
  const step = unit ? 1 : rule.interval;
  const first = periods.indexOf(range.from);
  let index = first + modulo(periods.indexOf(anchor) - first, step);
  for (; periods.startOf(index) < range.to; index += step) {
    const [start, end] = [periods.startOf(index), periods.startOf(index + 1)];
    const positions = unit ? undefined : rule.by.BYSETPOS;
    // A position counts within the whole period. Otherwise only the range matters.
    const from = positions ? start : Math.max(start, midnightOf(range.from));
    const to = positions ? end : Math.min(end, range.to);
    budget.spend((to - from) / DAY);
    const days: Wall[] = [];
    for (let day = from; day < to; day += DAY) if (isOn(day)) days.push(day);
    const walls = positions ? pick(days, timesOn(start), positions) : combine(days, timesOn);
    for (const wall of walls) {
      budget.spend(1);
      if (wall >= range.to) return;
      if (wall >= range.from) yield wall;
    }
  }
}

function* combine(days: Wall[], timesOn: (day: Wall) => number[]) {
  for (const day of days) for (const time of timesOn(day)) yield day + time;
}

/** BYSETPOS over every time of every day, without listing them all. */
function pick(days: Wall[], times: number[], positions: number[]): Wall[] {
  const walls = positions.flatMap((position) => {
    const index = position > 0 ? position - 1 : days.length * times.length + position;
    const [day, time] = [days[Math.floor(index / times.length)], times[index % times.length]];
    return day === undefined || time === undefined ? [] : day + time;
  });
  return [...new Set(walls)].toSorted((a, b) => a - b);
}

/** The times within one day, hour or minute that the smaller parts of the rule spell out. */
function offsetsWithin(unit: number, rule: Rule, anchor: Wall, budget: Budget): number[] {
  let offsets = [0];
  for (const [name, size, count] of CLOCK_PARTS) {
    if (size >= unit) continue;
    const values = rule.by[name] ?? [modulo(Math.floor(anchor / size), count)];
    offsets = offsets.flatMap((offset) => values.map((value) => offset + value * size));
  }
  budget.spend(offsets.length);
  return offsets;
}

function dayTimes(rule: Rule, anchor: Wall, budget: Budget) {
  const times = offsetsWithin(DAY, rule, anchor, budget);
  return () => times;
}

/** Days whose first step falls at the same time have the same times, so each is worked out once. */
function clockTimes(rule: Rule, anchor: Wall, unit: number, budget: Budget) {
  const within = offsetsWithin(unit, rule, anchor, budget);
  const offsets = rule.by.BYSETPOS ? pick([0], within, rule.by.BYSETPOS) : within;
  const limits = CLOCK_PARTS.filter(([name, size]) => size >= unit && rule.by[name]);
  const passes = (time: number) =>
    limits.every(([name, size, count]) => rule.by[name]?.includes(Math.floor(time / size) % count));
  const step = unit * rule.interval;
  const byPhase = new Map<number, number[]>();
  return (day: Wall) => {
    const phase = modulo(anchor - modulo(anchor, unit) - day, step);
    const known = byPhase.get(phase);
    if (known) return known;
    const times: number[] = [];
    for (let time = phase; time < DAY; time += step) {
      budget.spend(1);
      if (passes(time)) times.push(...offsets.map((offset) => time + offset));
    }
    if (phase < DAY) byPhase.set(phase, times);
    return times;
  };
}

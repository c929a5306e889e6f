import { AppError, clip } from '#libs/contracts';
import { parseStamp, type Stamp, stampText } from './wall.ts';

const FREQUENCIES = [
  'SECONDLY',
  'MINUTELY',
  'HOURLY',
  'DAILY',
  'WEEKLY',
  'MONTHLY',
  'YEARLY',
] as const;
const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];
/** The least and greatest value of each list. Those that can count from the end have no zero. */
const LISTS = [
  ['BYMONTH', 1, 12],
  ['BYWEEKNO', -53, 53],
  ['BYYEARDAY', -366, 366],
  ['BYMONTHDAY', -31, 31],
  ['BYHOUR', 0, 23],
  ['BYMINUTE', 0, 59],
  ['BYSECOND', 0, 59],
  ['BYSETPOS', -366, 366],
] as const;
const OTHER_PARTS = ['FREQ', 'INTERVAL', 'COUNT', 'UNTIL', 'WKST', 'BYDAY', 'RSCALE'];
const PARTS = new Set([...OTHER_PARTS, ...LISTS.map(([name]) => name)]);
const MAX_NUMBER = 2 ** 31 - 1;

/** Monday is 0. `nth` is 0 for every such day, and negative to count from the end. */
export type Weekday = { weekday: number; nth: number };

/** An RRULE of RFC 5545. */
export type Rule = {
  freq: (typeof FREQUENCIES)[number];
  interval: number;
  count?: number;
  until?: Stamp;
  weekStart: number;
  weekdays?: Weekday[];
  by: Partial<Record<(typeof LISTS)[number][0], number[]>>;
};

export function badRule(cause: string): AppError {
  return new AppError('INVALID', `The repeat rule ${cause}.`);
}

const badValue = (name: string, value: string) => badRule(`cannot have ${name}=${clip(value, 40)}`);

export function parseRule(text: string): Rule {
  const parts = partsOf(text);
  const read = <T>(name: string, parse: (value: string) => T | null | undefined) => {
    const value = parts.get(name);
    if (value === undefined) return undefined;
    const parsed = parse(value);
    if (parsed === null || parsed === undefined) throw badValue(name, value);
    return parsed;
  };
  const freq = read('FREQ', (value) => FREQUENCIES.find((known) => known === value));
  if (!freq) throw badRule('needs a FREQ, as in FREQ=WEEKLY;BYDAY=MO');
  read('RSCALE', (value) => (value === 'GREGORIAN' ? value : null));
  const by: Rule['by'] = {};
  for (const [name, least, most] of LISTS) {
    const list = read(name, (value) => listOf(value, (each) => integer(each, least, most)));
    if (list) by[name] = list.toSorted((a, b) => a - b);
  }
  return {
    freq,
    interval: read('INTERVAL', (value) => integer(value, 1, MAX_NUMBER)) ?? 1,
    count: read('COUNT', (value) => integer(value, 1, MAX_NUMBER)),
    until: read('UNTIL', parseStamp),
    weekStart: read('WKST', parseWeekday)?.weekday ?? 0,
    weekdays: read('BYDAY', (value) => listOf(value, parseWeekday)),
    by,
  };
}

function partsOf(text: string): Map<string, string> {
  const parts = new Map<string, string>();
  const bare = text.toUpperCase().replaceAll(/\s/g, '');
  for (const part of bare.replace(/^RRULE:/, '').split(';')) {
    const [name = '', value] = part.split('=');
    if (part === '' || name.startsWith('X-')) continue;
    if (!PARTS.has(name)) throw badRule(`has an unknown part, ${clip(part, 40)}`);
    if (value) parts.set(name, value);
  }
  return parts;
}

function listOf<T>(text: string, parse: (value: string) => T | null): T[] | null {
  const values = [...new Set(text.split(','))].map(parse);
  return values.every((value) => value !== null) ? [...new Set(values)] : null;
}

function integer(text: string, least: number, most: number): number | null {
  const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
  return value >= least && value <= most && (value !== 0 || least === 0) ? value : null;
}

function parseWeekday(text: string): Weekday | null {
  const weekday = WEEKDAYS.indexOf(text.slice(-2));
  const nth = text.length === 2 ? 0 : integer(text.slice(0, -2), -53, 53);
  return weekday < 0 || nth === null ? null : { weekday, nth };
}

export function ruleText({ freq, interval, count, until, weekStart, weekdays, by }: Rule): string {
  const parts = {
    FREQ: freq,
    INTERVAL: interval > 1 && interval,
    COUNT: count,
    UNTIL: until && stampText(until),
    BYDAY: weekdays?.map(({ weekday, nth }) => `${nth || ''}${WEEKDAYS[weekday]}`),
    ...by,
    WKST: weekStart > 0 && WEEKDAYS[weekStart],
  };
  return Object.entries(parts)
    .flatMap(([name, value]) => (value ? `${name}=${String(value)}` : []))
    .join(';');
}

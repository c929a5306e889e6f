import { formatDay } from '../i18n/format.ts';
import { language } from '../i18n/language.ts';
import { t } from './strings.ts';
import { wallTime } from './times.ts';

export const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];
export const FREQUENCIES = [
  'SECONDLY',
  'MINUTELY',
  'HOURLY',
  'DAILY',
  'WEEKLY',
  'MONTHLY',
  'YEARLY',
] as const;
const ORDINALS = new Map([
  ['1', 'nth1'],
  ['2', 'nth2'],
  ['3', 'nth3'],
  ['4', 'nth4'],
  ['-1', 'nthLast'],
] as const);

/** An RRULE's parts by name. The form edits those that it knows and keeps the rest. */
export type RuleParts = Partial<Record<string, string>>;

export function partsOf(rule: string | null): RuleParts {
  const parts: RuleParts = {};
  for (const [, name = '', value] of (rule ?? '').matchAll(/(\w+)=([^;]+)/g)) parts[name] = value;
  return parts;
}

export function ruleOf(parts: RuleParts): string | null {
  if (!parts.FREQ) return null;
  return Object.entries(parts)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join(';');
}

export const weekdayOf = (day: string) => WEEKDAYS[(new Date(day).getUTCDay() + 6) % 7] ?? '';

/** `MO` is "Mon", and `2MO` is "second Mon". */
export function weekdayName(code: string): string {
  const day = new Date(Date.UTC(2024, 0, 1 + WEEKDAYS.indexOf(code.slice(-2))));
  const weekday = day.toLocaleDateString(language(), { weekday: 'short', timeZone: 'UTC' });
  const nth = [...ORDINALS].find(([place]) => place === code.slice(0, -2))?.[1];
  return nth ? t(nth, { weekday }) : weekday;
}

export function untilDay(until: string): string {
  return until.endsWith('Z')
    ? wallTime(until).slice(0, 10)
    : until.replace(/(....)(..)(..)/, '$1-$2-$3');
}

export function describeRule(rule: string): string {
  const { FREQ, INTERVAL = 1, BYDAY, BYSETPOS = '', UNTIL, COUNT } = partsOf(rule);
  const frequency = FREQUENCIES.find((known) => known === FREQ);
  const days = BYDAY?.split(',') ?? [];
  return [
    frequency && t(frequency, { count: Number(INTERVAL) }),
    days.map((day) => weekdayName(days.length === 1 ? BYSETPOS + day : day)).join(', '),
    UNTIL && t('until', { day: formatDay(untilDay(UNTIL)) }),
    COUNT && t('times', { count: Number(COUNT) }),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function describeReminder(minutes: number): string {
  if (minutes === 0) return t('atStart');
  const units = [
    ['day', 1440],
    ['hour', 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => minutes % length === 0) ?? ['minute', 1];
  return t('before', {
    length: (minutes / size).toLocaleString(language(), {
      style: 'unit',
      unit,
      unitDisplay: 'long',
    }),
  });
}

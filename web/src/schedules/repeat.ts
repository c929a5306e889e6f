import type { ScheduleFragment, TimingInput } from '../generated/graphql.ts';

export type Timing = ScheduleFragment['timing'];

export const repeatKinds = ['once', 'daily', 'weekdays', 'weekly', 'interval', 'cron'] as const;

/** A timing as the form holds it. `kind` says which of the other fields count. */
export interface Repeat {
  kind: (typeof repeatKinds)[number];
  /** As 2027-03-01T09:00. */
  at: string;
  time: string;
  /** 0 is Sunday. */
  weekday: string;
  minutes: string;
  cron: string;
  timeZone: string;
}

const PLAIN_CRON = /^(\d\d?) (\d\d?) \* \* (\*|1-5|[0-6])$/;
const HOUR_MS = 3_600_000;

function localTime(instant: string | number, timeZone: string): string {
  return new Date(instant).toLocaleString('sv', { timeZone }).slice(0, 16).replace(' ', 'T');
}

export function toRepeat({ at, everyMinutes, cron, timeZone }: Timing): Repeat {
  const nextHour = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS;
  const [, minute = '0', hour = '9', days] = PLAIN_CRON.exec(cron ?? '') ?? [];
  const fields = {
    at: localTime(at ?? nextHour, timeZone),
    time: `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`,
    weekday: '1',
    minutes: String(everyMinutes ?? 60),
    cron: cron ?? '0 9 1 * *',
    timeZone,
  };
  if (!cron) return { ...fields, kind: everyMinutes ? 'interval' : 'once' };
  if (!days) return { ...fields, kind: 'cron' };
  if (days === '*') return { ...fields, kind: 'daily' };
  return days === '1-5'
    ? { ...fields, kind: 'weekdays' }
    : { ...fields, kind: 'weekly', weekday: days };
}

export function toTimingInput({
  kind,
  at,
  time,
  weekday,
  minutes,
  cron,
  timeZone,
}: Repeat): TimingInput {
  if (kind === 'once') return { at, timeZone };
  if (kind === 'interval') return { everyMinutes: Math.round(Number(minutes)), timeZone };
  if (kind === 'cron') return { cron, timeZone };
  const days = { daily: '*', weekdays: '1-5', weekly: weekday }[kind];
  return { cron: `${time.split(':').map(Number).toReversed().join(' ')} * * ${days}`, timeZone };
}

import { Link } from '@tanstack/react-router';
import type { DashboardRowFragment as Row } from '../../generated/graphql.ts';
import {
  formatCount,
  formatDay,
  formatDuration,
  formatInstant,
  formatUsd,
} from '../../i18n/format.ts';
import { HOUR_MS, useFilter } from '../filters.ts';
import { t } from '../strings.ts';
import { tokensOf } from './measures.tsx';

const MAX_BARS = 60;

interface Series {
  title: 'runs' | 'duration' | 'tokens' | 'cost';
  format: (value: number) => string;
  whole: (row: Row) => number;
  /** Drawn over the foot of each bar. */
  part?: { name: 'failures' | 'p50' | 'cached'; colour: string; of: (row: Row) => number };
  wholeName?: 'p95';
}

const series: Series[] = [
  {
    title: 'runs',
    format: formatCount,
    whole: (row) => row.count,
    part: { name: 'failures', colour: 'bg-danger', of: (row) => row.failures },
  },
  {
    title: 'duration',
    wholeName: 'p95',
    format: formatDuration,
    whole: (row) => row.p95Ms ?? 0,
    part: { name: 'p50', colour: 'bg-info', of: (row) => row.p50Ms ?? 0 },
  },
  {
    title: 'tokens',
    format: formatCount,
    whole: tokensOf,
    part: { name: 'cached', colour: 'bg-success', of: (row) => row.usage.cachedTokens },
  },
  { title: 'cost', format: formatUsd, whole: (row) => row.usage.costUsd ?? 0 },
];

export interface Times {
  rows: Row[];
  fromMs: number;
  toMs: number;
  stepMs: number;
}

type Slot = { from: string; to: string; label: string; row?: Row };

function slotsOf({ rows, fromMs, toMs, stepMs }: Times): Slot[] {
  const byStart = new Map(rows.map((row) => [Date.parse(row.key), row]));
  const last = Math.ceil(toMs / stepMs) - 1;
  const length = Math.min(last - Math.floor(fromMs / stepMs) + 1, MAX_BARS);
  return Array.from({ length }, (_, index) => {
    const startMs = (last - length + 1 + index) * stepMs;
    const from = new Date(startMs).toISOString();
    const label =
      stepMs === HOUR_MS
        ? formatInstant(from, { weekday: 'short', hour: 'numeric' })
        : formatDay(from.slice(0, 10));
    return { from, to: new Date(startMs + stepMs).toISOString(), label, row: byStart.get(startMs) };
  });
}

function Key({ colour, name }: { colour: string; name: string }) {
  return (
    <span className="flex items-center gap-1 text-xs text-muted">
      <span className={`size-2 rounded-full ${colour}`} />
      {name}
    </span>
  );
}

function Chart({ title, wholeName, format, whole, part, slots }: Series & { slots: Slot[] }) {
  const { search } = useFilter();
  const peak = Math.max(0, ...slots.map(({ row }) => (row ? whole(row) : 0)));
  const bar = (value: number, colour: string) => (
    <span
      className={`absolute inset-x-0 bottom-0 mx-auto max-w-10 rounded-t-sm ${colour}`}
      style={{ height: `${peak && (100 * value) / peak}%` }}
    />
  );
  return (
    <figure className="panel min-w-0 p-4">
      <figcaption className="flex items-center gap-3">
        <span className="mr-auto font-medium">{t(title)}</span>
        {wholeName && <Key colour="bg-line-strong" name={t(wholeName)} />}
        {part && <Key colour={part.colour} name={t(part.name)} />}
      </figcaption>
      <p className="mt-2 border-b border-dashed text-xs text-muted tabular-nums">
        {peak > 0 ? format(peak) : t('nothingRecorded')}
      </p>
      <div className="flex h-24 gap-px border-b sm:gap-0.5">
        {slots.map(({ from, to, label, row }) => {
          if (!row) return <span key={from} className="flex-1" />;
          const text = [
            label,
            format(whole(row)),
            ...(part ? [`${t(part.name)} ${format(part.of(row))}`] : []),
          ].join(' · ');
          return (
            <Link
              key={from}
              to="/loopscope"
              search={{ ...search, from, to }}
              title={text}
              aria-label={text}
              className="relative flex-1 hover:bg-hover"
            >
              {bar(whole(row), 'bg-line-strong')}
              {part && bar(part.of(row), part.colour)}
            </Link>
          );
        })}
      </div>
      <p className="mt-1.5 flex justify-between text-xs text-muted">
        <span>{slots[0]?.label}</span>
        <span>{slots.at(-1)?.label}</span>
      </p>
    </figure>
  );
}

/** Each bar opens the runs that it stands for. */
export function Charts({ times }: { times: Times }) {
  const slots = slotsOf(times);
  return (
    <div className="grid gap-3 @2xl:grid-cols-2">
      {series.map((each) => (
        <Chart key={each.title} {...each} slots={slots} />
      ))}
    </div>
  );
}

import { useNavigate, useSearch } from '@tanstack/react-router';
import { SearchX } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import {
  SearchTracesDocument,
  type TraceRowFragment,
  TracesDocument,
} from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { useLoad, usePages } from '../live/use-load.ts';
import { usageText } from '../runs/usage-text.ts';
import { formValues } from '../ui/form.tsx';
import { EmptyState, ErrorState, Loaded } from '../ui/states.tsx';
import { FilterBar } from './filter-bar.tsx';
import { useChoices, useFilter, useLiveTraces } from './filters.ts';
import { LoopscopePage } from './loopscope-page.tsx';
import { channelName, durationText, StatusBadge } from './run-facts.tsx';
import { t } from './strings.ts';
import { type Column, TraceName, TraceTable } from './trace-table.tsx';

const columns = (): Column<TraceRowFragment>[] => [
  {
    heading: t('status'),
    className: 'flex w-16 shrink-0',
    cell: ({ status }) => <StatusBadge status={status} />,
  },
  {
    heading: t('request'),
    className: 'flex min-w-0 flex-1 items-center gap-2',
    cell: (trace) => <TraceName trace={trace} />,
  },
  {
    heading: t('agent'),
    className: 'w-28 truncate @max-3xl:hidden',
    cell: ({ agentName }) => agentName,
  },
  {
    heading: t('askedBy'),
    className: 'w-28 truncate @max-5xl:hidden',
    cell: ({ user }) => user.name,
  },
  {
    heading: t('channel'),
    className: 'w-18 truncate @max-6xl:hidden',
    cell: ({ channel }) => channelName(channel),
  },
  {
    heading: t('rounds'),
    className: 'w-14 text-right @max-3xl:hidden',
    cell: ({ roundCount }) => roundCount,
  },
  {
    heading: t('usage'),
    className: 'w-44 text-right @max-2xl:hidden',
    cell: ({ usage }) => usageText(usage),
  },
  {
    heading: t('duration'),
    className: 'w-16 text-right @max-lg:hidden',
    cell: ({ durationMs }) => durationText(durationMs),
  },
  {
    heading: t('started'),
    className: 'w-20 shrink-0 text-right',
    cell: ({ startedAt }) => formatRecent(startedAt),
  },
];

function Runs({ rows, showMore }: { rows: TraceRowFragment[]; showMore?: false | (() => void) }) {
  return (
    <TraceTable
      rows={rows}
      columns={columns()}
      showMore={showMore}
      link={({ id }) => ({ to: '/loopscope/$runId', params: { runId: id } })}
    />
  );
}

function FilteredRuns() {
  const { readFilter } = useFilter();
  const runs = usePages(
    'traces',
    useCallback(
      async (after: string | null) =>
        (await query(TracesDocument, { filter: readFilter(), after })).traces,
      [readFilter],
    ),
  );
  useLiveTraces('traces', 1000);
  return (
    <Loaded result={runs}>
      {({ nodes, hasMore }) => <Runs rows={nodes} showMore={hasMore && runs.showMore} />}
    </Loaded>
  );
}

function FoundRuns({ traceql }: { traceql: string }) {
  const { readFilter } = useFilter('day');
  const found = useLoad(
    `traceql:${traceql}`,
    useCallback(async () => {
      const { from, to } = readFilter();
      return (await query(SearchTracesDocument, { query: traceql, from, to })).searchTraces;
    }, [traceql, readFilter]),
  );
  // Tempo's own words say what is wrong with a query.
  if (found.error) return <ErrorState error={found.error} retry={found.refetch} />;
  return (
    <Loaded result={found}>
      {(rows) =>
        rows.length > 0 ? (
          <Runs rows={rows} />
        ) : (
          <EmptyState icon={SearchX} title={t('noneMatch')} description={t('searchLag')} />
        )
      }
    </Loaded>
  );
}

function TraceqlBox({ traceql }: { traceql?: string }) {
  const navigate = useNavigate({ from: '/loopscope' });
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        const q = formValues(event.currentTarget).optional('q') ?? undefined;
        void navigate({
          search: ({ card, chat, period, from, to }) => ({ card, chat, period, from, to, q }),
        });
      }}
    >
      <input
        key={traceql}
        name="q"
        type="search"
        aria-label="TraceQL"
        placeholder="TraceQL: { duration > 2s }"
        defaultValue={traceql}
        spellCheck={false}
        className="control min-h-7 w-48 font-mono text-xs md:w-96"
      />
    </form>
  );
}

export function RunsPage() {
  const { q } = useSearch({ from: '/app/loopscope' });
  return (
    <LoopscopePage actions={useChoices()?.tempo && <TraceqlBox traceql={q} />}>
      <FilterBar defaultPeriod={q ? 'day' : undefined} onlyTime={Boolean(q)} />
      {q ? <FoundRuns traceql={q} /> : <FilteredRuns />}
    </LoopscopePage>
  );
}

import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { TraceGroupsDocument, type TraceGroupsQuery } from '../generated/graphql.ts';
import { formatCount, formatRecent } from '../i18n/format.ts';
import { usePages } from '../live/use-load.ts';
import { usageText } from '../runs/usage-text.ts';
import { Loaded } from '../ui/states.tsx';
import { FilterBar } from './filter-bar.tsx';
import { useFilter, useLiveTraces } from './filters.ts';
import { LoopscopePage } from './loopscope-page.tsx';
import { Failures, StatusBadge } from './run-facts.tsx';
import { t } from './strings.ts';
import { type Column, TraceName, TraceTable } from './trace-table.tsx';

const columns = (): Column<TraceGroupsQuery['traceGroups']['nodes'][number]>[] => [
  {
    heading: t('conversation'),
    className: 'flex min-w-0 flex-1 items-center gap-2',
    cell: ({ latest, title }) => <TraceName trace={latest} title={title} />,
  },
  {
    heading: t('agent'),
    className: 'w-28 truncate @max-3xl:hidden',
    cell: ({ latest }) => latest.agentName,
  },
  {
    heading: t('askedBy'),
    className: 'w-28 truncate @max-4xl:hidden',
    cell: ({ latest }) => latest.user.name,
  },
  {
    heading: t('runs'),
    className: 'w-10 shrink-0 text-right',
    cell: ({ runs }) => formatCount(runs),
  },
  {
    heading: t('failures'),
    className: 'w-16 text-right @max-lg:hidden',
    cell: ({ failures }) => <Failures count={failures} />,
  },
  {
    heading: t('usage'),
    className: 'w-44 text-right @max-2xl:hidden',
    cell: ({ usage }) => usageText(usage),
  },
  {
    heading: t('latest'),
    className: 'flex w-20 shrink-0 justify-end @max-lg:hidden',
    cell: ({ latest }) => <StatusBadge status={latest.status} />,
  },
  {
    heading: t('started'),
    className: 'w-20 shrink-0 text-right',
    cell: ({ latest }) => formatRecent(latest.startedAt),
  },
];

export function ConversationsPage() {
  const { search, readFilter } = useFilter();
  const groups = usePages(
    'trace-groups',
    useCallback(
      async (after: string | null) =>
        (await query(TraceGroupsDocument, { filter: readFilter(), after })).traceGroups,
      [readFilter],
    ),
  );
  useLiveTraces('trace-groups', 1000);
  return (
    <LoopscopePage>
      <FilterBar />
      <Loaded result={groups}>
        {({ nodes, hasMore }) => (
          <TraceTable
            rows={nodes}
            columns={columns()}
            showMore={hasMore && groups.showMore}
            link={({ id }) => ({ to: '/loopscope', search: { ...search, conversation: id } })}
          />
        )}
      </Loaded>
    </LoopscopePage>
  );
}

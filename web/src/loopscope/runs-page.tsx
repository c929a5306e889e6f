import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { Activity } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { AskAgentButton } from '../frame/page.tsx';
import { RunsDocument, type RunRowFragment, type RunStatus } from '../generated/graphql.ts';
import { formatRecent } from '../i18n/format.ts';
import { usePages } from '../live/use-load.ts';
import { ScriptedBadge } from '../models/scripted-badge.tsx';
import { usageText } from '../runs/usage-text.ts';
import { Button } from '../ui/button.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { LoopscopePage } from './loopscope-page.tsx';
import { runDuration, StatusBadge } from './run-facts.tsx';
import { t } from './strings.ts';

const statuses: RunStatus[] = ['QUEUED', 'RUNNING', 'WAITING', 'DONE', 'FAILED', 'CANCELLED'];

const cells = {
  status: 'flex w-16 shrink-0',
  request: 'flex min-w-0 flex-1 items-center gap-2',
  agent: 'w-28 truncate @max-3xl:hidden',
  askedBy: 'w-28 truncate @max-5xl:hidden',
  rounds: 'w-14 text-right @max-3xl:hidden',
  usage: 'w-44 text-right @max-2xl:hidden',
  duration: 'w-16 text-right @max-lg:hidden',
  started: 'w-20 shrink-0 text-right',
};

function RunRow({ run }: { run: RunRowFragment }) {
  return (
    <Link
      to="/loopscope/$runId"
      params={{ runId: run.id }}
      className="row border-b px-4 text-muted tabular-nums hover:bg-hover"
    >
      <span className={cells.status}>
        <StatusBadge status={run.status} />
      </span>
      <span className={cells.request}>
        <span className="truncate font-medium text-ink normal-nums">{run.prompt}</span>
        <ScriptedBadge model={run.model} />
      </span>
      <span className={cells.agent}>{run.agent.name}</span>
      <span className={cells.askedBy}>{run.user.name}</span>
      <span className={cells.rounds}>{run.roundCount}</span>
      <span className={cells.usage}>{usageText(run.usage)}</span>
      <span className={cells.duration}>{runDuration(run)}</span>
      <span className={cells.started}>{formatRecent(run.createdAt)}</span>
    </Link>
  );
}

function RunList({ status }: { status?: RunStatus }) {
  const runs = usePages(
    'runs',
    useCallback(
      async (after: string | null) => (await query(RunsDocument, { status, after })).runs,
      [status],
    ),
  );
  const empty = status ? (
    <EmptyState icon={Activity} title={t('noneMatch')} />
  ) : (
    <EmptyState icon={Activity} title={t('empty')} description={t('emptyHint')}>
      <AskAgentButton />
    </EmptyState>
  );
  return (
    <Loaded result={runs}>
      {({ nodes, hasMore }) =>
        nodes.length === 0 ? (
          empty
        ) : (
          <>
            <div className="row min-h-8 shrink-0 border-b bg-sunken px-4 text-xs text-muted">
              {(
                [
                  'status',
                  'request',
                  'agent',
                  'askedBy',
                  'rounds',
                  'usage',
                  'duration',
                  'started',
                ] as const
              ).map((name) => (
                <span key={name} className={cells[name]}>
                  {t(name)}
                </span>
              ))}
            </div>
            <VirtualList
              items={nodes}
              estimatePx={40}
              footer={
                hasMore && (
                  <Button variant="ghost" className="my-2 w-full" onClick={runs.showMore}>
                    {common('showMore')}
                  </Button>
                )
              }
            >
              {(run) => <RunRow run={run} />}
            </VirtualList>
          </>
        )
      }
    </Loaded>
  );
}

export function RunsPage() {
  const search = useSearch({ from: '/app/loopscope' });
  const navigate = useNavigate({ from: '/loopscope' });
  const status = statuses.find((known) => known === search.status);
  const options = [{ value: '', label: t('allRuns') }, ...optionsOf(statuses, t)];
  return (
    <LoopscopePage
      actions={
        <Select
          quiet
          aria-label={t('status')}
          options={options}
          value={status ?? ''}
          onChange={(value) => void navigate({ search: { ...search, status: value || undefined } })}
        />
      }
    >
      <RunList key={status} status={status} />
    </LoopscopePage>
  );
}

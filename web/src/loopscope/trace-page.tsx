import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { Activity, MessageSquare } from 'lucide-react';
import { useCallback, useEffect } from 'react';
import { query } from '../api/client.ts';
import { PageHeader } from '../frame/page.tsx';
import { PaneHeader } from '../frame/pane.tsx';
import { TraceDocument, type TraceQuery } from '../generated/graphql.ts';
import { formatInstant } from '../i18n/format.ts';
import { UndoRunButton } from '../items/undo-run.tsx';
import { refresh, useLoad } from '../live/use-load.ts';
import { ScriptedBadge } from '../models/scripted-badge.tsx';
import { ProblemNotice } from '../runs/run-cards.tsx';
import { isActive } from '../runs/run-progress.ts';
import { usageText } from '../runs/usage-text.ts';
import { useViewer } from '../session/viewer.ts';
import { buttonClass } from '../ui/button.tsx';
import { useKeys } from '../ui/keys.ts';
import { EmptyState, Loaded, NoAccess } from '../ui/states.tsx';
import { Facts, runDuration, StatusBadge } from './run-facts.tsx';
import { runActions, runPanels } from './run-slots.ts';
import { SpanDetails } from './span-details.tsx';
import { t } from './strings.ts';
import { Waterfall } from './waterfall.tsx';

type Run = TraceQuery['run'];

const POLL_MS = 1000;
const POLL_WHILE_WAITING_MS = 5000;
/** Spans arrive after they end, so an ended run is still read for this long. */
const SETTLE_MS = 5000;

function useTrace(id: string) {
  const topic = `trace:${id}`;
  const result = useLoad(
    topic,
    useCallback(async () => (await query(TraceDocument, { id })).run, [id]),
  );
  const status = result.data?.status;
  useEffect(() => {
    if (!status) return undefined;
    const poll = setInterval(
      () => refresh(topic),
      status === 'WAITING' ? POLL_WHILE_WAITING_MS : POLL_MS,
    );
    const settle = isActive(status) ? undefined : setTimeout(() => clearInterval(poll), SETTLE_MS);
    return () => {
      clearInterval(poll);
      clearTimeout(settle);
    };
  }, [topic, status]);
  return result;
}

function Summary({ run }: { run: Run }) {
  return (
    <div className="flex shrink-0 flex-col gap-3 border-b px-4 py-3">
      <Facts
        className="flex flex-wrap gap-x-8 gap-y-2"
        facts={[
          [t('agent'), run.agent.name],
          [t('askedBy'), run.user.name],
          [
            t('model'),
            run.model && (
              <>
                {run.model}
                <ScriptedBadge model={run.model} />
              </>
            ),
          ],
          [t('rounds'), run.roundCount],
          [t('usage'), usageText(run.usage)],
          [t('duration'), runDuration(run)],
          [t('started'), formatInstant(run.createdAt)],
        ]}
      />
      {run.problemCode && <ProblemNotice problemCode={run.problemCode} problem={run.problem} />}
      {runPanels.map((Panel, index) => (
        <Panel key={index} run={run} />
      ))}
    </div>
  );
}

function Trace({ run }: { run: Run }) {
  const search = useSearch({ from: '/app/loopscope/$runId' });
  const navigate = useNavigate({ from: '/loopscope/$runId' });
  const select = (span?: string) =>
    void navigate({
      search: { ...search, span, round: undefined, call: undefined },
      replace: true,
    });
  const span =
    run.spans.find(
      ({ id, round, call }) => id === search.span || `${round}.${call}` === search.call,
    ) ?? run.spans.findLast(({ round, call }) => call === null && `${round}` === search.round);
  useKeys({ Escape: Boolean(span) && (() => select()) });
  return (
    <div className="flex min-h-0 flex-1">
      <div className={clsx('flex min-w-0 flex-1 flex-col', span && '@max-3xl:hidden')}>
        <Summary run={run} />
        {run.spans.length > 0 ? (
          <Waterfall spans={run.spans} selectedId={span?.id} onSelect={select} />
        ) : (
          <EmptyState
            icon={Activity}
            title={t(isActive(run.status) ? 'awaitingSpans' : 'noSpans')}
          />
        )}
      </div>
      {span && (
        <section
          aria-label={t('stepDetails')}
          className="flex w-full min-w-0 flex-col @3xl:w-2/5 @3xl:max-w-xl @3xl:border-l"
        >
          <PaneHeader title={span.name} onClose={() => select()} />
          <SpanDetails key={span.id} run={run} span={span} />
        </section>
      )}
    </div>
  );
}

export function TracePage() {
  const result = useTrace(useParams({ from: '/app/loopscope/$runId' }).runId);
  const run = result.data;
  const { canEdit } = useViewer();
  return (
    <>
      <PageHeader
        title={run?.prompt || t('trace')}
        parent="loopscope"
        detail={run && <StatusBadge status={run.status} />}
      >
        {run?.cardId && (
          <Link to="/card/$cardId" params={{ cardId: run.cardId }} className={buttonClass()}>
            {t('openCard')}
          </Link>
        )}
        {run && !run.cardId && (
          <Link
            to="/chats/{-$chatId}"
            params={{ chatId: run.conversationId }}
            className={buttonClass()}
          >
            <MessageSquare className="size-3.5" />
            {t('openChat')}
          </Link>
        )}
        {run?.stepsVisible && runActions.map((Action, index) => <Action key={index} run={run} />)}
        {run && canEdit && <UndoRunButton run={run} className={buttonClass()} />}
      </PageHeader>
      <Loaded result={result}>
        {(loaded) => (loaded.stepsVisible ? <Trace run={loaded} /> : <NoAccess />)}
      </Loaded>
    </>
  );
}

import { Link, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { Activity, MessageSquare } from 'lucide-react';
import { PageHeader } from '../frame/page.tsx';
import { PaneHeader } from '../frame/pane.tsx';
import { formatInstant } from '../i18n/format.ts';
import { UndoRunButton } from '../items/undo-run.tsx';
import { ScriptedBadge } from '../models/scripted-badge.tsx';
import { ProblemNotice } from '../runs/run-cards.tsx';
import { isActive } from '../runs/run-progress.ts';
import { usageText } from '../runs/usage-text.ts';
import { useViewer } from '../session/viewer.ts';
import { buttonClass } from '../ui/button.tsx';
import { useKeys } from '../ui/keys.ts';
import { Notice } from '../ui/notice.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { StepInspector } from './inspect/step-inspector.tsx';
import { channelName, durationText, Facts, StatusBadge, traceTitle } from './run-facts.tsx';
import { runActions, runPanels } from './run-slots.ts';
import { SpanDetails } from './span-details.tsx';
import { t } from './strings.ts';
import { TimeSplit } from './time-split.tsx';
import { type Detail, useTrace } from './use-trace.ts';
import { Waterfall } from './waterfall.tsx';

function Summary({ detail }: { detail: Detail }) {
  const { trace } = detail;
  const { run, models } = trace;
  return (
    <div className="flex max-h-3/5 shrink-0 flex-col gap-3 overflow-y-auto border-b px-4 py-3">
      <Facts
        className="flex flex-wrap gap-x-6 gap-y-2"
        facts={[
          [t('agent'), trace.agentName],
          [t('askedBy'), trace.user.name],
          [t('channel'), channelName(trace.channel) || null],
          [
            t('model'),
            models.length === 0 ? null : (
              <>
                {models.join(', ')}
                <ScriptedBadge model={run?.model ?? null} />
              </>
            ),
          ],
          [t('rounds'), trace.roundCount],
          [t('usage'), usageText(trace.usage)],
          [t('duration'), trace.durationMs === null ? null : durationText(trace.durationMs)],
          [t('started'), formatInstant(trace.startedAt)],
          [t('readFrom'), detail.source === 'TEMPO' ? 'Tempo' : null],
        ]}
      />
      <TimeSplit detail={detail} />
      {trace.timingsOnly && <Notice tone="neutral" title={t('timingsOnly')} />}
      {detail.truncated && <Notice tone="warning" title={t('truncated')} />}
      {run?.problemCode && <ProblemNotice problemCode={run.problemCode} problem={run.problem} />}
      {run && runPanels.map((Panel, index) => <Panel key={index} run={run} />)}
    </div>
  );
}

function useSelection({ trace, spans }: Detail) {
  const search = useSearch({ from: '/app/loopscope/$runId' });
  const navigate = useNavigate({ from: '/loopscope/$runId' });
  const select = (span?: string) =>
    void navigate({
      search: { ...search, span, round: undefined, call: undefined },
      replace: true,
    });
  // The last, since a request that was retried or a call that waited has several spans.
  const span = spans.findLast(({ id, runId, round, call }) => {
    if (search.span) return id === search.span;
    if (runId !== trace.id) return false;
    return call === null ? `${round}` === search.round : `${round}.${call}` === search.call;
  });
  // A step is read from the step log, so it opens even when its span is gone.
  const [, round, call] = /^(\d+)(?:\.(\d+))?$/.exec(search.call ?? search.round ?? '') ?? [];
  const step =
    round && trace.run ? { round: Number(round), call: call ? Number(call) : null } : undefined;
  return { span, step, select };
}

function whyNoSpans({ trace, source }: Detail): string {
  if (source !== 'LOCAL') return t(source ? 'expired' : 'traceDown');
  return t(isActive(trace.status) ? 'awaitingSpans' : 'noSpans');
}

function Trace({ detail }: { detail: Detail }) {
  const { trace, spans } = detail;
  const { span, step, select } = useSelection(detail);
  useKeys({ Escape: Boolean(span ?? step) && (() => select()) });
  return (
    <div className="flex min-h-0 flex-1">
      <div className={clsx('flex min-w-0 flex-1 flex-col', (span ?? step) && '@max-3xl:hidden')}>
        <Summary detail={detail} />
        {spans.length > 0 ? (
          <Waterfall spans={spans} selectedId={span?.id} onSelect={select} />
        ) : (
          <EmptyState icon={Activity} title={whyNoSpans(detail)} />
        )}
      </div>
      {(span ?? step) && (
        <section
          aria-label={t('stepDetails')}
          className="flex w-full min-w-0 flex-col @3xl:w-2/5 @3xl:max-w-xl @3xl:border-l"
        >
          <PaneHeader
            title={span?.name ?? t('round', { number: step?.round ?? 0 })}
            onClose={() => select()}
          />
          {span && <SpanDetails key={span.id} trace={trace} span={span} />}
          {!span && step && (
            <div className="flex flex-col gap-3 overflow-y-auto p-4">
              <StepInspector runId={trace.id} {...step} />
            </div>
          )}
        </section>
      )}
    </div>
  );
}

function RunActions({ run }: { run: NonNullable<Detail['trace']['run']> }) {
  const { canEdit } = useViewer();
  return (
    <>
      {run.cardId ? (
        <Link to="/card/$cardId" params={{ cardId: run.cardId }} className={buttonClass()}>
          {t('openCard')}
        </Link>
      ) : (
        <Link
          to="/chats/{-$chatId}"
          params={{ chatId: run.conversationId }}
          className={buttonClass()}
        >
          <MessageSquare className="size-3.5" />
          <span className="max-md:sr-only">{t('openChat')}</span>
        </Link>
      )}
      {runActions.map((Action, index) => (
        <Action key={index} run={run} />
      ))}
      {canEdit && <UndoRunButton run={run} className={buttonClass()} />}
    </>
  );
}

export function TracePage() {
  const result = useTrace(useParams({ from: '/app/loopscope/$runId' }).runId);
  const trace = result.data?.trace;
  return (
    <>
      <PageHeader
        title={trace ? traceTitle(trace) : t('trace')}
        parent="loopscope"
        detail={trace && <StatusBadge status={trace.status} />}
      >
        {trace?.run && <RunActions run={trace.run} />}
      </PageHeader>
      <Loaded result={result}>{(detail) => <Trace key={detail.trace.id} detail={detail} />}</Loaded>
    </>
  );
}

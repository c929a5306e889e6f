import { Link } from '@tanstack/react-router';
import { ChevronRight } from 'lucide-react';
import { useCallback } from 'react';
import { mutate, query } from '../../api/client.ts';
import {
  CancelRehearsalDocument,
  type RehearsalHeadFragment,
  RehearsalResultsDocument,
  type ReplayHeadFragment,
} from '../../generated/graphql.ts';
import { formatRecent, formatUsd } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { usageText } from '../../runs/usage-text.ts';
import { Button } from '../../ui/button.tsx';
import { Disclosure, Verbatim } from '../../ui/disclosure.tsx';
import { Badge } from '../../ui/marks.tsx';
import { Loaded } from '../../ui/states.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { ReplayBadge, shortfalls } from './replay-facts.tsx';
import { t } from './strings.ts';

function Result({ replay }: { replay: ReplayHeadFragment }) {
  const { divergence } = replay;
  const stoppedAt =
    divergence?.stopped && t('divergedAt', { tool: divergence.tool, round: divergence.round });
  const notes = replay.problem ?? [stoppedAt, ...shortfalls(replay)].filter(Boolean).join(' · ');
  return (
    <Link
      to="/loopscope/compare/$left/$right"
      params={{ left: replay.runId, right: replay.id }}
      className="row items-start py-2 pl-9 hover:bg-hover"
    >
      <ReplayBadge {...replay} />
      <span className="min-w-0 flex-1">
        <span className="block truncate">{replay.prompt}</span>
        <span className="block text-xs text-muted wrap-anywhere">{notes}</span>
      </span>
      <span className="shrink-0 text-xs leading-5 text-muted max-sm:hidden">
        {usageText(replay.usage)}
      </span>
    </Link>
  );
}

function Results({ id, instructions }: RehearsalHeadFragment) {
  const load = useCallback(
    async () => (await query(RehearsalResultsDocument, { id })).rehearsal.results,
    [id],
  );
  return (
    <div className="divide-y border-t bg-sunken">
      <Loaded result={useLoad(`test-set/rehearsal:${id}`, load)}>
        {(results) => results.map((replay) => <Result key={replay.id} replay={replay} />)}
      </Loaded>
      {instructions !== null && (
        <div className="py-1.5 pr-3 pl-9">
          <Disclosure summary={t('otherInstructions')}>
            <Verbatim text={instructions} />
          </Disclosure>
        </div>
      )}
    </div>
  );
}

export function RehearsalRow({
  rehearsal,
  isOpen,
}: {
  rehearsal: RehearsalHeadFragment;
  isOpen: boolean;
}) {
  const { id, model, instructions, total, finished, passed, costUsd, createdAt } = rehearsal;
  const facts = [
    formatRecent(createdAt),
    instructions !== null && t('otherInstructions'),
    costUsd !== null && formatUsd(costUsd),
  ];
  return (
    <div>
      <div className="flex items-center gap-2 pr-3">
        <Link
          from="/loopscope/tests/$setId"
          search={{ rehearsal: isOpen ? 'none' : id }}
          replace
          aria-expanded={isOpen}
          className="row min-w-0 flex-1 py-2"
        >
          <ChevronRight className={`size-3.5 text-muted ${isOpen ? 'rotate-90' : ''}`} />
          <span className="min-w-0">
            <span className="block truncate font-medium">{model ?? t('usualModel')}</span>
            <span className="block truncate text-xs text-muted">
              {facts.filter(Boolean).join(' · ')}
            </span>
          </span>
        </Link>
        {finished < total ? (
          <>
            <label className="flex items-center gap-2 text-xs text-muted">
              {t('progress', { finished, total })}
              <progress
                value={finished}
                max={total}
                className="h-1.5 w-20 accent-ink max-sm:hidden"
              />
            </label>
            <Button onClick={() => attempt(mutate(CancelRehearsalDocument, { id }))}>
              {t('stop')}
            </Button>
          </>
        ) : (
          <Badge tone={passed === total ? 'success' : 'danger'}>
            {t('passedCount', { passed, total })}
          </Badge>
        )}
      </div>
      {isOpen && <Results {...rehearsal} />}
    </div>
  );
}

import { Link } from '@tanstack/react-router';
import { mutate } from '../../api/client.ts';
import {
  CancelReplayDocument,
  type ComparedRunFragment,
  type ReplayHeadFragment,
} from '../../generated/graphql.ts';
import { formatCount, formatDuration, formatInstant } from '../../i18n/format.ts';
import { isActive } from '../../runs/run-progress.ts';
import { usageText } from '../../runs/usage-text.ts';
import { useViewer } from '../../session/viewer.ts';
import { Button } from '../../ui/button.tsx';
import { Disclosure, Verbatim } from '../../ui/disclosure.tsx';
import { Notice } from '../../ui/notice.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { Facts, StatusBadge } from '../run-facts.tsx';
import { ReplayBadge, shortfalls } from './replay-facts.tsx';
import { t } from './strings.ts';

function ReplayNotes({ replay }: { replay: ReplayHeadFragment }) {
  const { id, status, divergence, instructions, message, passed } = replay;
  const isMine = useViewer().user.id === replay.user.id;
  return (
    <>
      {instructions !== null && (
        <Disclosure summary={t('otherInstructions')}>
          <Verbatim text={instructions} />
        </Disclosure>
      )}
      {message !== null && (
        <Disclosure summary={t('otherMessage')}>
          <Verbatim text={message} />
        </Disclosure>
      )}
      {divergence && (
        <Notice
          tone="warning"
          title={t('divergedAt', { tool: divergence.tool, round: divergence.round })}
          description={t(divergence.stopped ? 'stoppedHint' : 'standInHint')}
        />
      )}
      {passed === false && (
        <Notice tone="danger" title={t('failed')} description={shortfalls(replay).join(' · ')} />
      )}
      {isMine && isActive(status) && (
        <Button
          className="self-start"
          onClick={() => attempt(mutate(CancelReplayDocument, { id }))}
        >
          {t('stop')}
        </Button>
      )}
    </>
  );
}

/** What one side is, and its totals. */
export function ComparedHead({ record }: { record: ComparedRunFragment }) {
  const { runId, replay, usage, problem } = record;
  return (
    <div className="flex min-w-0 flex-col gap-3 px-4 py-3">
      <div>
        <div className="flex flex-wrap items-center gap-x-2">
          <h2 className="text-base font-semibold">
            {replay ? t('replayFrom', { number: replay.fromRound }) : t('run')}
          </h2>
          {replay ? <ReplayBadge {...replay} /> : <StatusBadge status={record.status} />}
          <span className="text-xs text-muted">{formatInstant(record.createdAt)}</span>
        </div>
        <Link
          to="/loopscope/$runId"
          params={{ runId }}
          className="link mt-1 line-clamp-2 w-fit text-soft wrap-anywhere"
        >
          {record.prompt}
        </Link>
      </div>
      <Facts
        className="flex flex-wrap gap-x-6 gap-y-2"
        facts={[
          [t('model'), record.rounds.at(-1)?.model ?? null],
          [t('rounds'), record.rounds.length],
          [t('usage'), `${usage.estimated ? '≈ ' : ''}${usageText(usage)}`],
          [t('cached'), formatCount(usage.cachedTokens)],
          [t('worked'), formatDuration(record.workedMs)],
        ]}
      />
      {problem && <Notice tone="danger" title={t('runFailed')} description={problem} />}
      {replay && <ReplayNotes replay={replay} />}
    </div>
  );
}

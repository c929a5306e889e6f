import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import type { CallOutlineFragment, ComparedRunFragment } from '../../generated/graphql.ts';
import { formatDuration } from '../../i18n/format.ts';
import { isActive } from '../../runs/run-progress.ts';
import { t as runText } from '../../runs/strings.ts';
import { usageText } from '../../runs/usage-text.ts';
import { Badge, Spinner } from '../../ui/marks.tsx';
import { ReplayBadges } from '../inspect/call-inspector.tsx';
import { t as inspectText } from '../inspect/strings.ts';
import { t } from './strings.ts';

export type Side = 'left' | 'right';

const from = '/loopscope/compare/$left/$right';
const stepClass = 'block rounded-md px-2 py-1.5 hover:bg-hover data-[status=active]:bg-selected';

function CallLine({ call, diverges }: { call: CallOutlineFragment; diverges: boolean }) {
  const { tool, input, outcome, durationMs, source } = call;
  return (
    <>
      <span className="flex flex-wrap items-center gap-1.5">
        <span className="font-medium wrap-anywhere">{tool}</span>
        {durationMs !== null && !source && (
          <span className="text-xs text-muted">{formatDuration(durationMs)}</span>
        )}
        {outcome && outcome !== 'OK' && <Badge tone="danger">{runText(outcome)}</Badge>}
        <ReplayBadges {...call} source={diverges ? null : source} />
        {diverges && <Badge tone="warning">{t('divergence')}</Badge>}
      </span>
      <span className="mt-0.5 line-clamp-3 font-mono text-xs text-muted wrap-anywhere">
        {input}
      </span>
    </>
  );
}

/** One side of a row. The request and each call open in the pane. */
export function ComparedRound({
  record,
  side,
  number,
}: {
  record: ComparedRunFragment;
  side: Side;
  number: number;
}) {
  const round = record.rounds[number - 1];
  if (!round) {
    return (
      <p className="px-2 py-1.5 text-muted">
        {isActive(record.status) ? <Spinner /> : t('noRound')}
      </p>
    );
  }
  const divergence = record.replay?.divergence;
  const facts = round.inherited
    ? [t('inherited')]
    : [
        round.model,
        round.replied ? usageText(round.usage) : inspectText('noReply'),
        formatDuration(round.durationMs),
      ];
  return (
    <>
      <Link
        from={from}
        to={from}
        search={{ step: `${side}.${number}` }}
        replace
        data-row
        className={stepClass}
      >
        <span className="block text-xs text-muted">{facts.join(' · ')}</span>
        <span className={clsx('whitespace-pre-wrap wrap-anywhere', round.text && 'mt-1 block')}>
          {round.text}
        </span>
      </Link>
      {round.calls.map((call) => (
        <Link
          key={call.call}
          from={from}
          to={from}
          search={{ step: `${side}.${number}.${call.call}` }}
          replace
          data-row
          className={stepClass}
        >
          <CallLine
            call={call}
            diverges={divergence?.round === number && divergence.call === call.call}
          />
        </Link>
      ))}
    </>
  );
}

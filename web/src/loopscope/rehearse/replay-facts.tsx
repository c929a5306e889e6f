import type { ReplayHeadFragment } from '../../generated/graphql.ts';
import { Badge } from '../../ui/marks.tsx';
import { StatusBadge } from '../run-facts.tsx';
import { t } from './strings.ts';

export function ReplayBadge({ status, passed, divergence }: ReplayHeadFragment) {
  if (passed !== null)
    return <Badge tone={passed ? 'success' : 'danger'}>{t(passed ? 'passed' : 'failed')}</Badge>;
  if (status === 'DONE' && divergence) return <Badge tone="warning">{t('diverged')}</Badge>;
  return <StatusBadge status={status} />;
}

/** What a replay was given that its run was not. */
export function variationText({
  fromRound,
  model,
  instructions,
  message,
}: ReplayHeadFragment): string {
  return [
    t('replayFrom', { number: fromRound }),
    model,
    instructions !== null && t('otherInstructions'),
    message !== null && t('otherMessage'),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The expectations that it did not meet, or that could not be checked. */
export function shortfalls({ checks }: ReplayHeadFragment): string[] {
  const texts = checks
    .filter(({ passed }) => !passed)
    .map(({ kind, passed, tool }) => {
      if (passed === null) return t('costUnknown');
      return kind === 'ANSWER' || kind === 'COST' ? t(kind) : t(kind, { tool: tool ?? '' });
    });
  return [...new Set(texts)];
}

import type { ReactNode } from 'react';
import type { DashboardRowFragment as Row } from '../../generated/graphql.ts';
import { formatCount, formatUsd } from '../../i18n/format.ts';
import { durationText, Failures } from '../run-facts.tsx';

export const tokensOf = ({ usage }: Row) => usage.inputTokens + usage.outputTokens;

/** How each figure of a row is written. The keys are those of its name in the strings. */
export const measures = {
  runs: ({ count }) => formatCount(count),
  failures: ({ failures }) => <Failures count={failures} />,
  p50: ({ p50Ms }) => durationText(p50Ms),
  p95: ({ p95Ms }) => durationText(p95Ms),
  p99: ({ p99Ms }) => durationText(p99Ms),
  tokens: (row) => formatCount(tokensOf(row)),
  cacheRate: ({ usage }) =>
    usage.inputTokens > 0 ? `${formatCount((100 * usage.cachedTokens) / usage.inputTokens)}%` : '–',
  cost: ({ usage }) => (usage.costUsd === null ? '–' : formatUsd(usage.costUsd)),
} satisfies Record<string, (row: Row) => ReactNode>;

export const callMeasures = ['runs', 'failures', 'p50', 'p95', 'p99'] as const;
export const allMeasures = [...callMeasures, 'tokens', 'cacheRate', 'cost'] as const;

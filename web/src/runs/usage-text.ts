import type { UsageFragment } from '../generated/graphql.ts';
import { formatCount, formatUsd } from '../i18n/format.ts';
import { common } from '../ui/strings.ts';

/** Tokens in and out, and the cost where the model's prices are known. */
export function usageText({ inputTokens, outputTokens, costUsd }: UsageFragment): string {
  const tokens = common('tokens', { amount: formatCount(inputTokens + outputTokens) });
  return costUsd === null ? tokens : `${tokens} · ${formatUsd(costUsd)}`;
}

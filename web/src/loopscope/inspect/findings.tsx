import { Link } from '@tanstack/react-router';
import { TriangleAlert } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import {
  RunFindingsDocument,
  type RunFindingsQuery,
  type RunRowFragment,
} from '../../generated/graphql.ts';
import { formatCount, formatDuration } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { useRefreshWhile } from '../rehearse/use-refresh-while.ts';
import { t } from './strings.ts';

type Finding = RunFindingsQuery['run']['findings'][number];

function sizeOf({ rule, amount: size }: Finding): string | null {
  const amount = formatCount(size);
  if (rule === 'SLOW_TOOL') return formatDuration(size);
  if (rule === 'REPEATED_CALL') return t('times', { amount });
  if (rule === 'OVERSIZED_RESULT') return t('characters', { amount });
  return rule === 'BROKEN_PREFIX' && size > 0 ? t('tokensLost', { amount }) : null;
}

/** Each leads to its step. */
export function Findings({ run: { id, status } }: { run: RunRowFragment }) {
  const topic = `findings:${id}:${status}`;
  const load = useCallback(
    async () => (await query(RunFindingsDocument, { id })).run.findings,
    [id],
  );
  useRefreshWhile(topic, status === 'RUNNING');
  const { data: findings = [] } = useLoad(topic, load);
  if (findings.length === 0) return null;
  return (
    <ul aria-label={t('findings')} className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto">
      {findings.map((finding) => {
        const { rule, round, call, tool } = finding;
        return (
          <li key={`${rule} ${round}.${call}`} className="min-w-0">
            <Link
              to="/loopscope/$runId"
              params={{ runId: id }}
              search={call === null ? { round: String(round) } : { call: `${round}.${call}` }}
              replace
              className="flex h-7 items-center gap-1.5 rounded-md bg-warning-wash px-2 hover:underline"
            >
              <TriangleAlert className="size-3.5 text-warning" />
              <span className="shrink-0 font-medium text-warning">{t(rule)}</span>
              <span className="truncate text-soft">
                {[tool ?? t('round', { number: round }), sizeOf(finding)]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

import type { CacheReportFragment, CacheState } from '../../generated/graphql.ts';
import { formatCount, formatDuration, formatUsd } from '../../i18n/format.ts';
import { type Tone, tones } from '../../ui/marks.tsx';
import { Notice } from '../../ui/notice.tsx';
import { PaneSection } from './pane-section.tsx';
import { t } from './strings.ts';

const stateTones: Record<CacheState, Tone> = {
  FIRST: 'neutral',
  EXTENDS: 'success',
  MISSED: 'neutral',
  BROKEN: 'warning',
};
const CAUSES = ['model', 'setup', 'audience', 'compaction', 'forgotten'] as const;

function reasonOf({ state, cause, difference, idleMs }: CacheReportFragment): string | undefined {
  if (state === 'MISSED') return t('missedHint', { idle: formatDuration(idleMs ?? 0) });
  if (difference?.part === 'TOOLS') return t('because_tools');
  const known = CAUSES.find((each) => each === cause);
  return known && t(`because_${known}`);
}

function lossOf({ lostTokens, lostUsd }: CacheReportFragment): string | undefined {
  if (lostTokens === 0) return undefined;
  const tokens = formatCount(lostTokens);
  return lostUsd ? t('lostAtCost', { tokens, usd: formatUsd(lostUsd) }) : t('lost', { tokens });
}

function Difference({
  part,
  entry,
  offset,
  same,
  before,
  after,
}: NonNullable<CacheReportFragment['difference']>) {
  const place = part ? [t(part), part === 'SYSTEM' ? [] : entry].flat().join(' · ') : t('model');
  const sides = [
    { name: t('before'), text: before, tone: tones.danger },
    { name: t('after'), text: after, tone: tones.success },
  ];
  return (
    <figure className="min-w-0">
      <figcaption className="mb-1 text-xs font-medium text-muted">
        {t('firstDifference', { place })}
      </figcaption>
      <dl className="divide-y rounded-md border bg-sunken text-xs">
        {sides.map(({ name, text, tone }) => (
          <div key={name} className="flex gap-2 p-2.5">
            <dt className="w-10 shrink-0 text-muted">{name}</dt>
            <dd className="min-w-0 font-mono leading-normal whitespace-pre-wrap text-muted wrap-anywhere">
              {offset > same.length && '…'}
              {same}
              <mark className={`rounded-sm ${tone}`}>{text || t('nothing')}</mark>
            </dd>
          </div>
        ))}
      </dl>
    </figure>
  );
}

export function CacheDoctor({ report }: { report: CacheReportFragment }) {
  const { state, acrossRuns, difference } = report;
  return (
    <PaneSection title={t('cacheDoctor')}>
      <Notice
        tone={stateTones[state]}
        title={t(state === 'BROKEN' && acrossRuns ? 'brokenAcrossRuns' : state)}
        description={[reasonOf(report), lossOf(report)].filter(Boolean).join(' ')}
      />
      {difference && <Difference {...difference} />}
    </PaneSection>
  );
}

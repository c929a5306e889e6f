import { useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { Download } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import { PageHeader } from '../../frame/page.tsx';
import { PaneHeader } from '../../frame/pane.tsx';
import { CompareRunsDocument, type CompareRunsQuery } from '../../generated/graphql.ts';
import { useLoad } from '../../live/use-load.ts';
import { isActive } from '../../runs/run-progress.ts';
import { Button } from '../../ui/button.tsx';
import { useKeys } from '../../ui/keys.ts';
import { Badge } from '../../ui/marks.tsx';
import { useRowKeys } from '../../ui/row-keys.ts';
import { Loaded } from '../../ui/states.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { StepInspector } from '../inspect/step-inspector.tsx';
import { t as inspectText } from '../inspect/strings.ts';
import { ComparedHead } from './compared-head.tsx';
import { ComparedRound } from './compared-round.tsx';
import { exportRuns } from './export-runs.ts';
import { t } from './strings.ts';
import { useRefreshWhile } from './use-refresh-while.ts';

type Comparison = CompareRunsQuery['compareRuns'];

const ROUTE = '/app/loopscope/compare/$left/$right';
const SIDES = ['left', 'right'] as const;

/** `step` is `SIDE.ROUND` or `SIDE.ROUND.CALL`. */
function selectionOf(comparison: Comparison, step = '') {
  const [name, number, place] = step.split('.');
  const side = SIDES.find((each) => each === name);
  const round = side && comparison[side].rounds[Number(number) - 1];
  if (!round) return undefined;
  const call = round.calls[Number(place)];
  const title = call?.tool ?? inspectText('round', { number: round.number });
  return { title, runId: comparison[side].id, round: round.number, call: call?.call ?? null };
}

function Rounds({ comparison }: { comparison: Comparison }) {
  const count = Math.max(...SIDES.map((side) => comparison[side].rounds.length));
  return Array.from({ length: count }, (_, index) => index + 1).map((number) => {
    const title = inspectText('round', { number });
    const differs = comparison.differingRounds.includes(number);
    return (
      <section key={number} aria-label={title} className="border-b">
        <h3 className="flex h-8 items-center gap-2 border-b bg-sunken px-4 font-medium">
          {title}
          <Badge tone={differs ? 'warning' : 'neutral'}>{t(differs ? 'differs' : 'same')}</Badge>
        </h3>
        <div className="grid grid-cols-2 divide-x">
          {SIDES.map((side) => (
            <div key={side} className="min-w-0 p-2">
              <ComparedRound record={comparison[side]} side={side} number={number} />
            </div>
          ))}
        </div>
      </section>
    );
  });
}

function SideBySide({ comparison }: { comparison: Comparison }) {
  const search = useSearch({ from: ROUTE });
  const navigate = useNavigate({ from: '/loopscope/compare/$left/$right' });
  const selection = selectionOf(comparison, search.step);
  const close = () => void navigate({ search: { ...search, step: undefined }, replace: true });
  useKeys({ Escape: Boolean(selection) && close });
  useRowKeys();
  return (
    <div className="flex min-h-0 flex-1">
      <div className={clsx('min-w-0 flex-1 overflow-y-auto', selection && '@max-3xl:hidden')}>
        <div className="grid border-b @max-xl:divide-y @xl:grid-cols-2 @xl:divide-x">
          {SIDES.map((side) => (
            <ComparedHead key={side} record={comparison[side]} />
          ))}
        </div>
        <Rounds comparison={comparison} />
      </div>
      {selection && (
        <section
          aria-label={t('stepDetails')}
          className="flex w-full min-w-0 flex-col @3xl:w-2/5 @3xl:max-w-xl @3xl:border-l"
        >
          <PaneHeader title={selection.title} onClose={close} />
          <div key={search.step} className="flex flex-col gap-3 overflow-y-auto p-4">
            <StepInspector {...selection} />
          </div>
        </section>
      )}
    </div>
  );
}

export function ComparePage() {
  const { left, right } = useParams({ from: ROUTE });
  const topic = `compare:${left}:${right}`;
  const load = useCallback(
    async () => (await query(CompareRunsDocument, { left, right })).compareRuns,
    [left, right],
  );
  const result = useLoad(topic, load);
  const { data } = result;
  useRefreshWhile(topic, data !== undefined && SIDES.some((side) => isActive(data[side].status)));
  return (
    <>
      <PageHeader title={t('compare')} parent="loopscope">
        {data && (
          <Button onClick={() => attempt(exportRuns('runs', [left, right]))}>
            <Download className="size-3.5" />
            {t('exportJson')}
          </Button>
        )}
      </PageHeader>
      <Loaded result={result}>{(comparison) => <SideBySide comparison={comparison} />}</Loaded>
    </>
  );
}

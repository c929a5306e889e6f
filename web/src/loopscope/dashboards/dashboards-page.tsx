import { Link } from '@tanstack/react-router';
import { Activity } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import { Section } from '../../frame/page.tsx';
import { DashboardDocument, type DashboardRowFragment as Row } from '../../generated/graphql.ts';
import { useLoad } from '../../live/use-load.ts';
import { EmptyState, Loaded } from '../../ui/states.tsx';
import { FilterBar } from '../filter-bar.tsx';
import { HOUR_MS, useChoices, useFilter, useLiveTraces } from '../filters.ts';
import { LoopscopePage } from '../loopscope-page.tsx';
import { Facts } from '../run-facts.tsx';
import { t } from '../strings.ts';
import { Charts } from './charts.tsx';
import { allMeasures, callMeasures, measures } from './measures.tsx';

const PERIOD = 'week';

const tables = {
  agent: { title: 'byAgent', counted: 'runs', shown: allMeasures },
  model: { title: 'byModel', counted: 'requests', shown: allMeasures },
  tool: { title: 'byTool', counted: 'calls', shown: callMeasures },
} as const;

function Breakdown({
  by,
  rows,
  names,
}: {
  by: keyof typeof tables;
  rows: Row[];
  names?: Map<string, string>;
}) {
  const { search, period } = useFilter(PERIOD);
  const { title, counted, shown } = tables[by];
  if (rows.length === 0) return null;
  return (
    <Section title={t(title)}>
      <div className="panel overflow-x-auto">
        <table className="w-full text-right whitespace-nowrap tabular-nums [&_:is(td,th)]:px-3">
          <thead className="h-8 bg-sunken text-xs text-muted">
            <tr className="*:font-normal">
              <th className="w-full text-left">{t(by)}</th>
              {shown.map((name) => (
                <th key={name} className="min-w-20">
                  {t(name === 'runs' ? counted : name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.key} className="h-9 border-t text-soft">
                <th scope="row" className="text-left font-medium text-ink normal-nums">
                  <Link
                    to="/loopscope"
                    search={{ ...search, period, [by]: row.key }}
                    className="block max-w-64 truncate hover:underline"
                  >
                    {names ? (names.get(row.key) ?? '…') : row.key}
                  </Link>
                </th>
                {shown.map((name) => (
                  <td key={name}>{measures[name](row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

function useDashboard() {
  const { readFilter } = useFilter(PERIOD);
  useLiveTraces('dashboard', 10_000);
  return useLoad(
    'dashboard',
    useCallback(async () => {
      const filter = readFilter();
      const fromMs = Date.parse(filter.from ?? '');
      const toMs = filter.to ? Date.parse(filter.to) : Date.now();
      const step = toMs - fromMs > 48 * HOUR_MS ? 'DAY' : 'HOUR';
      const found = await query(DashboardDocument, { filter, step });
      return {
        ...found,
        times: { rows: found.times, fromMs, toMs, stepMs: (step === 'DAY' ? 24 : 1) * HOUR_MS },
      };
    }, [readFilter]),
  );
}

export function DashboardsPage() {
  const agentNames = new Map(useChoices()?.agents.map(({ key, name }) => [key, name]));
  return (
    <LoopscopePage>
      <FilterBar defaultPeriod={PERIOD} />
      <Loaded result={useDashboard()}>
        {({ all: [all], times, agent, model, tool }) =>
          all ? (
            <div className="min-h-0 flex-1 overflow-y-auto">
              <div className="mx-auto flex max-w-6xl flex-col gap-6 p-4 md:p-6">
                <Facts
                  className="panel grid grid-cols-2 gap-4 p-4 tabular-nums @lg:grid-cols-4 @4xl:grid-cols-8 [&_dd]:text-lg"
                  facts={allMeasures.map((name) => [t(name), measures[name](all)])}
                />
                <Charts times={times} />
                <Breakdown by="agent" rows={agent} names={agentNames} />
                <Breakdown by="model" rows={model} />
                <Breakdown by="tool" rows={tool} />
              </div>
            </div>
          ) : (
            <EmptyState icon={Activity} title={t('noneMatch')} description={t('emptyHint')} />
          )
        }
      </Loaded>
    </LoopscopePage>
  );
}

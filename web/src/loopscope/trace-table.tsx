import { Link, type LinkProps } from '@tanstack/react-router';
import { Activity, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { AskAgentButton } from '../frame/page.tsx';
import type { TraceRowFragment } from '../generated/graphql.ts';
import { ScriptedBadge } from '../models/scripted-badge.tsx';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/marks.tsx';
import { useRowKeys } from '../ui/row-keys.ts';
import { EmptyState } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { useFilter } from './filters.ts';
import { traceTitle } from './run-facts.tsx';
import { t } from './strings.ts';

export interface Column<Row> {
  heading: string;
  className: string;
  cell: (row: Row) => ReactNode;
}

interface TraceTableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  /** Where a row leads. */
  link: (row: Row) => LinkProps;
  showMore?: false | (() => void);
}

export function TraceTable<Row extends { id: string }>({
  rows,
  columns,
  link,
  showMore,
}: TraceTableProps<Row>) {
  useRowKeys();
  if (rows.length === 0) return <NoTraces />;
  const cells = (content: (column: Column<Row>) => ReactNode) =>
    columns.map((column) => (
      <span key={column.heading} className={column.className}>
        {content(column)}
      </span>
    ));
  return (
    <>
      <div className="row min-h-8 shrink-0 border-b bg-sunken px-4 text-xs text-muted">
        {cells(({ heading }) => heading)}
      </div>
      <VirtualList
        items={rows}
        estimatePx={40}
        footer={
          showMore && (
            <Button variant="ghost" className="my-2 w-full" onClick={showMore}>
              {common('showMore')}
            </Button>
          )
        }
      >
        {(row) => (
          <Link
            {...link(row)}
            data-row
            className="row border-b px-4 text-muted tabular-nums hover:bg-hover"
          >
            {cells(({ cell }) => cell(row))}
          </Link>
        )}
      </VirtualList>
    </>
  );
}

function NoTraces() {
  return useFilter().isFiltered ? (
    <EmptyState icon={Activity} title={t('noneMatch')} />
  ) : (
    <EmptyState icon={Activity} title={t('empty')} description={t('emptyHint')}>
      <AskAgentButton />
    </EmptyState>
  );
}

export function TraceName({ trace, title }: { trace: TraceRowFragment; title?: string | null }) {
  if (trace.timingsOnly && !title) {
    return (
      <>
        <Lock className="size-3.5" />
        <span className="truncate">{common('private')}</span>
      </>
    );
  }
  return (
    <>
      <span className="truncate font-medium text-ink normal-nums">
        {title || traceTitle(trace)}
      </span>
      {trace.outside ? (
        <Badge>{t('outside')}</Badge>
      ) : (
        <ScriptedBadge model={trace.models.at(-1) ?? null} />
      )}
    </>
  );
}

import { clsx } from 'clsx';
import { ArrowRightLeft, ChevronRight, Cpu, Hourglass, Sparkles, Wrench } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { SpanFragment } from '../generated/graphql.ts';
import { formatDuration } from '../i18n/format.ts';
import { useKeys } from '../ui/keys.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { type SpanRow, spanTree, unfolded } from './span-tree.ts';
import { t } from './strings.ts';
import { type TimeAxis, timeAxis } from './time-axis.ts';

const MAX_INDENT = 12;

const looks = {
  AGENT: { icon: Sparkles, colour: 'text-agent' },
  MODEL: { icon: Cpu, colour: 'text-info' },
  TOOL: { icon: Wrench, colour: 'text-success' },
  WAIT: { icon: Hourglass, colour: 'text-teal' },
  OPERATION: { icon: ArrowRightLeft, colour: 'text-muted' },
};

/** As in the split of the time. */
const waitColours = new Map([
  ['wait person', 'text-warning'],
  ['wait retry', 'text-info'],
]);

const cells = {
  name: 'flex min-w-0 flex-5 items-center gap-1.5',
  service: 'w-20 shrink-0 truncate',
  time: 'w-16 shrink-0 text-right whitespace-nowrap',
  bar: 'relative flex-3 @max-lg:flex-1',
};

interface RowProps {
  row: SpanRow;
  axis: TimeAxis;
  isSelected: boolean;
  isFolded: boolean;
  onSelect: () => void;
  onFold: () => void;
}

function Row({ row, axis, isSelected, isFolded, onSelect, onFold }: RowProps) {
  const { kind } = row;
  const { icon: Icon } = looks[kind];
  const usual = waitColours.get(row.name) ?? looks[kind].colour;
  const colour = row.failed ? 'text-danger' : usual;
  const left = 100 * axis.place(row.offsetMs);
  const width = 100 * axis.place(row.offsetMs + row.durationMs) - left;
  return (
    // oxlint-disable-next-line jsx-a11y/interactive-supports-focus, jsx-a11y/click-events-have-key-events -- The tree holds the focus and the keys.
    <div
      id={`span-${row.id}`}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-selected={isSelected}
      aria-expanded={row.hasChildren ? !isFolded : undefined}
      onClick={onSelect}
      className={clsx(
        'row min-h-8 cursor-default pr-4 pl-2',
        isSelected ? 'bg-selected' : 'hover:bg-hover',
      )}
    >
      <span className={cells.name}>
        <ChevronRight
          style={{ marginLeft: Math.min(row.depth, MAX_INDENT) * 12 }}
          className={clsx(
            'size-3.5 cursor-pointer text-muted',
            !isFolded && 'rotate-90',
            !row.hasChildren && 'invisible',
          )}
          onClick={(event) => {
            event.stopPropagation();
            onFold();
          }}
        />
        <Icon
          className={clsx('size-3.5', colour)}
          aria-label={row.failed ? t('FAILED') : undefined}
        />
        <span
          className={clsx(
            'truncate',
            kind === 'OPERATION' || kind === 'WAIT' ? 'text-soft' : 'font-medium',
          )}
        >
          {row.name}
        </span>
        {kind === 'MODEL' && row.round && (
          <span className="shrink-0 text-xs text-muted @max-lg:hidden">
            {t('round', { number: row.round })}
          </span>
        )}
      </span>
      <span className={clsx(cells.service, 'text-xs text-muted @max-lg:hidden')}>
        {row.service}
      </span>
      <span className={clsx(cells.time, 'text-xs text-muted tabular-nums')}>
        {formatDuration(row.durationMs)}
        {row.open && '…'}
      </span>
      <span className={clsx(cells.bar, 'h-2.5', colour)}>
        <span
          className={clsx(
            'absolute inset-y-0 min-w-0.5 rounded-sm',
            row.open
              ? 'border border-dashed border-current bg-current/25'
              : 'bg-current opacity-80',
          )}
          style={{ left: `${left}%`, width: `${width}%` }}
        />
      </span>
    </div>
  );
}

interface WaterfallProps {
  spans: SpanFragment[];
  selectedId?: string;
  onSelect: (id: string) => void;
}

export function Waterfall({ spans, selectedId, onSelect }: WaterfallProps) {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const tree = useMemo(() => spanTree(spans), [spans]);
  const rows = useMemo(() => unfolded(tree, folded), [tree, folded]);
  const axis = useMemo(() => timeAxis(spans), [spans]);
  const index = rows.findIndex(({ id }) => id === selectedId);
  const selected = rows[index];
  const toggle = (id: string) => setFolded(folded.symmetricDifference(new Set([id])));
  const select = (row?: SpanRow) => row && onSelect(row.id);
  const next = () => select(rows[index + 1]);
  const previous = () => select(rows[index - 1]);
  useKeys({
    j: next,
    k: previous,
    Home: () => select(rows[0]),
    End: () => select(rows.at(-1)),
    ArrowDown: next,
    ArrowUp: previous,
    ArrowRight: () => selected && folded.has(selected.id) && toggle(selected.id),
    ArrowLeft: () =>
      selected?.hasChildren && !folded.has(selected.id)
        ? toggle(selected.id)
        : select(rows.find(({ id }) => id === selected?.parentId)),
  });
  return (
    <div className="@container flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="row min-h-8 shrink-0 border-b bg-sunken pr-4 pl-2 text-xs text-muted">
        <span className={cells.name}>
          <span className="pl-2">{t('step')}</span>
        </span>
        <span className={clsx(cells.service, '@max-lg:hidden')}>{t('service')}</span>
        <span className={cells.time}>{t('duration')}</span>
        <span
          className={clsx(cells.bar, 'flex justify-between whitespace-nowrap @max-lg:invisible')}
        >
          <span>0</span>
          {axis.isShortened && <span className="truncate px-2">{t('waitsShortened')}</span>}
          {formatDuration(axis.totalMs)}
        </span>
      </div>
      <VirtualList
        role="tree"
        aria-label={t('trace')}
        tabIndex={0}
        aria-activedescendant={selected && `span-${selected.id}`}
        items={rows}
        estimatePx={32}
        revealId={selectedId}
        className="flex-1"
      >
        {(row) => (
          <Row
            row={row}
            axis={axis}
            isSelected={row === selected}
            isFolded={folded.has(row.id)}
            onSelect={() => onSelect(row.id)}
            onFold={() => toggle(row.id)}
          />
        )}
      </VirtualList>
    </div>
  );
}

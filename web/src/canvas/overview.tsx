import { Panel, ViewportPortal } from '@xyflow/react';
import { memo } from 'react';
import type { NodeRow, Tie } from './canvas-data.ts';
import { centreOf, cssColor } from './geometry.ts';
import { t } from './strings.ts';

const outline = ({ x, y, width, height }: NodeRow) => `M${x} ${y}h${width}v${height}h${-width}z`;

function line({ from, to }: Tie): string {
  const [start, end] = [centreOf(from), centreOf(to)];
  return `M${start.x} ${start.y}L${end.x} ${end.y}`;
}

/** A large canvas from afar, as one path for each colour in place of thousands of elements. */
export const Overview = memo(function Overview({ nodes, ties }: { nodes: NodeRow[]; ties: Tie[] }) {
  const groups = nodes.filter(({ type }) => type === 'GROUP');
  const byColor = Map.groupBy(
    nodes.filter(({ type }) => type !== 'GROUP'),
    ({ color }) => color,
  );
  return (
    <>
      <ViewportPortal>
        <svg aria-hidden data-overview className="absolute size-px overflow-visible">
          <path d={groups.map(outline).join('')} className="fill-selected" />
          <path d={ties.map(line).join('')} className="stroke-muted stroke-8" />
          {[...byColor].map(([color, boxes]) => (
            <path
              key={color}
              d={boxes.map(outline).join('')}
              style={{ fill: cssColor(color) ?? 'var(--color-line-strong)' }}
            />
          ))}
        </svg>
      </ViewportPortal>
      <Panel position="top-center" className="panel pointer-events-none px-3 py-1 text-soft">
        {t('overview')}
      </Panel>
    </>
  );
});

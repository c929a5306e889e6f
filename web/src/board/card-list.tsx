import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import { useMemo, type ReactNode } from 'react';
import { usePane } from '../frame/frame-state.ts';
import type { CardFragment } from '../generated/graphql.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { BoardCard } from './board-card.tsx';
import { useCanEdit } from './board-data.ts';
import { addingTo, slotOf, slotToFocus } from './board-keys.ts';
import { useLaneDrop } from './card-drag.ts';
import { AddCard, LaneHeader } from './lane-parts.tsx';
import type { Lane } from './lanes.ts';

type Row = { id: string; lane: Lane; shows: CardFragment | 'head' | 'foot' };

function rowsOf(lane: Lane, canEdit: boolean): Row[] {
  const row = (id: string, shows: Row['shows']) => ({ id: slotOf(lane.id, id), lane, shows });
  const cards = lane.cards.map((card) => row(card.id, card));
  return [row('head', 'head'), ...cards, ...(canEdit ? [row('foot', 'foot')] : [])];
}

function LaneEnd({
  laneId,
  className,
  children,
}: {
  laneId: string;
  className: string;
  children: ReactNode;
}) {
  const { ref, isOver } = useLaneDrop<HTMLDivElement>(laneId, true);
  return (
    <div ref={ref} className={clsx('border-b', className, isOver && 'bg-selected!')}>
      {children}
    </div>
  );
}

/** The list view: every lane in one scrolling list. */
export function CardList({ lanes, projectId }: { lanes: Lane[]; projectId: string }) {
  const canEdit = useCanEdit(projectId);
  const openId = usePane().card;
  const slot = useReactiveVar(slotToFocus);
  const adding = useReactiveVar(addingTo);
  const rows = useMemo(() => lanes.flatMap((lane) => rowsOf(lane, canEdit)), [lanes, canEdit]);
  const open = rows.find(({ shows }) => typeof shows === 'object' && shows.id === openId);
  const draw = ({ id, lane, shows }: Row) => {
    if (typeof shows === 'object') {
      return (
        <BoardCard
          card={shows}
          laneId={lane.id}
          look="row"
          isOpen={shows.id === openId}
          takesFocus={id === slot}
        />
      );
    }
    return (
      <LaneEnd laneId={lane.id} className={shows === 'head' ? 'bg-sunken pl-0.5' : 'px-2 py-0.5'}>
        {shows === 'head' ? (
          <LaneHeader lane={lane} canEdit={canEdit} />
        ) : (
          <AddCard lane={lane} projectId={projectId} />
        )}
      </LaneEnd>
    );
  };
  return (
    <VirtualList
      items={rows}
      estimatePx={37}
      className="flex-1"
      revealId={slot ?? (adding === null ? open?.id : slotOf(adding, 'foot'))}
    >
      {draw}
    </VirtualList>
  );
}

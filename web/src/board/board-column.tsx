import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import { usePane } from '../frame/frame-state.ts';
import { isDraft } from '../live/edits.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { BoardCard } from './board-card.tsx';
import { useCanEdit } from './board-data.ts';
import { slotOf, slotToFocus } from './board-keys.ts';
import { useLaneDrop } from './card-drag.ts';
import { AddCard, LaneHeader } from './lane-parts.tsx';
import type { Lane } from './lanes.ts';
import { t } from './strings.ts';

export function BoardColumn({ lane, projectId }: { lane: Lane; projectId: string }) {
  const { cards, column } = lane;
  const canEdit = useCanEdit(projectId);
  const openId = usePane().card;
  const slot = useReactiveVar(slotToFocus);
  const focusId = slot ? cards.find(({ id }) => slotOf(lane.id, id) === slot)?.id : undefined;
  const { ref, isOver } = useLaneDrop(lane.id, canEdit);
  return (
    <section
      ref={ref}
      aria-label={lane.name}
      inert={column && isDraft(column)}
      className={clsx(
        'flex max-w-column min-w-56 flex-1 flex-col rounded-lg transition-colors max-md:min-w-column',
        isOver ? 'bg-selected' : 'bg-sunken',
      )}
    >
      <LaneHeader lane={lane} canEdit={canEdit} />
      <VirtualList
        items={cards}
        estimatePx={80}
        revealId={focusId ?? cards.findLast(isDraft)?.id ?? openId}
      >
        {(card) => (
          <BoardCard
            card={card}
            laneId={lane.id}
            look="card"
            isOpen={card.id === openId}
            takesFocus={card.id === focusId}
          />
        )}
      </VirtualList>
      <div className="px-2 pt-[3px] pb-2">
        {canEdit ? (
          <AddCard lane={lane} projectId={projectId} className="h-10 rounded-lg" />
        ) : (
          cards.length === 0 && <p className="px-1.5 text-muted">{t('noCards')}</p>
        )}
      </div>
    </section>
  );
}

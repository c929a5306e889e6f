import { attachClosestEdge } from '@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/attach-closest-edge';
import { extractClosestEdge } from '@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/extract-closest-edge';
import {
  draggable,
  dropTargetForElements,
  monitorForElements,
} from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { combine } from '@atlaskit/pragmatic-drag-and-drop/utils/combine';
import { makeVar } from '@apollo/client';
import { useReactiveVar } from '@apollo/client/react';
import { useEffect, useRef, useState } from 'react';
import { moveToLane } from './lanes.ts';
import { actedOn, shownLanes } from './selection.ts';

type DragData = Record<string | symbol, unknown>;

const draggedIds = makeVar<ReadonlySet<string>>(new Set());

const laneOf = ({ laneId }: DragData) => shownLanes().find(({ id }) => id === laneId);
const cardsOf = ({ cardId }: DragData) => (typeof cardId === 'string' ? actedOn(cardId) : []);

function drop(source: DragData, target: DragData): void {
  const [moved, lane] = [cardsOf(source), laneOf(target)];
  if (!lane || moved.length === 0) return;
  if (source.cardId === target.cardId && source.laneId === target.laneId) return;
  const over = lane.cards.findIndex(({ id }) => id === target.cardId);
  const index = over + Number(extractClosestEdge(target) === 'bottom');
  const below =
    over < 0 ? undefined : lane.cards.slice(index).find((card) => !moved.includes(card));
  void moveToLane(moved, laneOf(source), lane, below?.id);
}

/** Drops are heard for the whole board, since the dragged card may have scrolled out of its list. */
export function useDrops(): void {
  useEffect(
    () =>
      monitorForElements({
        onDragStart: ({ source }) => draggedIds(new Set(cardsOf(source.data).map(({ id }) => id))),
        onDrop: ({ source, location }) => {
          draggedIds(new Set());
          const [target] = location.current.dropTargets;
          if (target) drop(source.data, target.data);
        },
      }),
    [],
  );
}

/** Makes a card draggable, and a place to drop others. `edge` is where one would land. */
export function useCardDrag(cardId: string, laneId: string, isEnabled: boolean) {
  const slotRef = useRef<HTMLDivElement>(null);
  const handleRef = useRef<HTMLDivElement>(null);
  const [edge, setEdge] = useState<string | null>(null);
  useEffect(() => {
    if (!isEnabled || !slotRef.current || !handleRef.current) return undefined;
    const data = { cardId, laneId };
    return combine(
      draggable({ element: handleRef.current, getInitialData: () => data }),
      dropTargetForElements({
        element: slotRef.current,
        getData: ({ element, input }) =>
          attachClosestEdge(data, { element, input, allowedEdges: ['top', 'bottom'] }),
        onDrag: ({ self }) => {
          const takesPlace = laneOf(data)?.isOrdered && !draggedIds().has(cardId);
          setEdge(takesPlace ? extractClosestEdge(self.data) : null);
        },
        onDragLeave: () => setEdge(null),
        onDrop: () => setEdge(null),
      }),
    );
  }, [cardId, laneId, isEnabled]);
  return { slotRef, handleRef, isDragging: useReactiveVar(draggedIds).has(cardId), edge };
}

/** A drop on a lane, outside its cards, goes to its end. */
export function useLaneDrop<Element extends HTMLElement>(laneId: string, isEnabled: boolean) {
  const ref = useRef<Element>(null);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    if (!isEnabled || !ref.current) return undefined;
    return dropTargetForElements({
      element: ref.current,
      getData: () => ({ laneId }),
      onDragEnter: () => setOver(true),
      onDragLeave: () => setOver(false),
      onDrop: () => setOver(false),
    });
  }, [laneId, isEnabled]);
  return { ref, isOver };
}

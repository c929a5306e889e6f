import { attachClosestEdge } from '@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/attach-closest-edge';
import { extractClosestEdge } from '@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge/extract-closest-edge';
import {
  draggable,
  dropTargetForElements,
} from '@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter';
import { combine } from '@atlaskit/pragmatic-drag-and-drop/utils/combine';
import { useEffect, useRef, useState } from 'react';
import type { CardFragment } from '../generated/graphql.ts';
import { cardsOf } from './board-data.ts';
import { moveCard } from './card-edits.ts';

function drop({ cardId }: Record<string, unknown>, columnId: string, aboveId?: string): void {
  if (typeof cardId !== 'string') return;
  const column = cardsOf(columnId);
  const index = column.findIndex(({ id }) => id === cardId);
  const staysPut = cardId === aboveId || (index >= 0 && column[index + 1]?.id === aboveId);
  if (!staysPut) void moveCard(cardId, columnId, aboveId);
}

/** Makes a card draggable, and a place to drop others. `edge` is where one would land. */
export function useCardDrag({ id, columnId }: CardFragment, isEnabled: boolean) {
  const slotRef = useRef<HTMLDivElement>(null);
  const handleRef = useRef<HTMLDivElement>(null);
  const [isDragging, setDragging] = useState(false);
  const [edge, setEdge] = useState<string | null>(null);
  useEffect(() => {
    if (!isEnabled || !slotRef.current || !handleRef.current) return undefined;
    return combine(
      draggable({
        element: handleRef.current,
        getInitialData: () => ({ cardId: id }),
        onDragStart: () => setDragging(true),
        onDrop: () => setDragging(false),
      }),
      dropTargetForElements({
        element: slotRef.current,
        getData: ({ element, input }) =>
          attachClosestEdge({}, { element, input, allowedEdges: ['top', 'bottom'] }),
        onDrag: ({ self, source }) =>
          setEdge(source.data.cardId === id ? null : extractClosestEdge(self.data)),
        onDragLeave: () => setEdge(null),
        onDrop: ({ self, source }) => {
          setEdge(null);
          const column = cardsOf(columnId);
          const below = column[column.findIndex((card) => card.id === id) + 1];
          drop(source.data, columnId, extractClosestEdge(self.data) === 'top' ? id : below?.id);
        },
      }),
    );
  }, [id, columnId, isEnabled]);
  return { slotRef, handleRef, isDragging, edge };
}

/** A drop on a column, outside its cards, goes to its end. */
export function useColumnDrop(columnId: string, isEnabled: boolean) {
  const ref = useRef<HTMLElement>(null);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    if (!isEnabled || !ref.current) return undefined;
    return dropTargetForElements({
      element: ref.current,
      onDragEnter: () => setOver(true),
      onDragLeave: () => setOver(false),
      onDrop: ({ location, source, self }) => {
        setOver(false);
        if (location.current.dropTargets[0]?.element === self.element) drop(source.data, columnId);
      },
    });
  }, [columnId, isEnabled]);
  return { ref, isOver };
}

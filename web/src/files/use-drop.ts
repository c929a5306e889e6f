import { type DragEvent, useState } from 'react';
import { attempt } from '../ui/toasts.tsx';
import type { Entry } from './entries.ts';
import { move } from './file-edits.ts';
import { type Picked, readDrop } from './picking.ts';

const ENTRIES = 'application/x-rookery-files';
let dragged: Entry[] = [];

export function startDrag(event: DragEvent, entries: Entry[]): void {
  dragged = entries;
  event.dataTransfer.setData(ENTRIES, 'move');
}

interface Drop {
  /** Takes files from the person's computer. */
  onFiles?: (picked: Picked[]) => unknown;
  /** The place that takes entries dragged within the page. */
  moveTo?: string;
}

/** Spread `handlers` on the target. Of targets inside each other, the innermost takes the drop. */
export function useDrop({ onFiles, moveTo }: Drop) {
  const [isOver, setOver] = useState(false);
  const takes = ({ dataTransfer: { types }, defaultPrevented }: DragEvent) =>
    !defaultPrevented &&
    Boolean(types.includes(ENTRIES) ? moveTo : types.includes('Files') && onFiles);
  const handlers = {
    onDragOver(event: DragEvent) {
      const isTaken = takes(event);
      setOver(isTaken);
      if (isTaken) event.preventDefault();
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (!takes(event)) return;
      event.preventDefault();
      if (moveTo && event.dataTransfer.types.includes(ENTRIES)) move(dragged, moveTo);
      else attempt(readDrop(event.dataTransfer).then(onFiles));
    },
  };
  return { isOver, handlers };
}

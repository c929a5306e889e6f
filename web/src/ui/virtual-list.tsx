import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { useEffect, useRef, type HTMLAttributes, type ReactNode } from 'react';

interface VirtualListProps<Item> extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  items: Item[];
  estimatePx: number;
  /** Scrolled into view whenever it changes. */
  revealId?: string;
  /** How many rows are drawn beyond each edge. */
  overscan?: number;
  footer?: ReactNode;
  children: (item: Item) => ReactNode;
}

/** A scrolling list that renders only the rows in view. Rows can differ in height. */
export function VirtualList<Item extends { id: string }>({
  items,
  estimatePx,
  revealId,
  overscan = 8,
  className,
  footer,
  children,
  ...props
}: VirtualListProps<Item>) {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => items[index]?.id ?? index,
    estimateSize: () => estimatePx,
    overscan,
    useFlushSync: false,
  });
  const revealIndex = items.findIndex((item) => item.id === revealId);
  useEffect(() => {
    if (revealIndex >= 0) virtualizer.scrollToIndex(revealIndex);
  }, [virtualizer, revealIndex]);
  return (
    <div ref={scroller} className={clsx('min-h-0 overflow-y-auto', className)} {...props}>
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const item = items[index];
          return (
            <div
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className="absolute inset-x-0"
              style={{ top: start }}
            >
              {item && children(item)}
            </div>
          );
        })}
      </div>
      {footer}
    </div>
  );
}

import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { type MouseEvent, useCallback, useMemo, useState } from 'react';
import { keepChat } from '../frame/frame-state.ts';
import { formatBytes, formatRecent } from '../i18n/format.ts';
import { pathOf } from '../items/kinds.ts';
import { useKeys } from '../ui/keys.ts';
import { ActionsMenu } from '../ui/menu.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { type Entry, isFile } from './entries.ts';
import { type Asking, EntryMenuItems } from './entry-dialogs.tsx';
import { batchesOf } from './file-edits.ts';
import { FileIcon } from './file-icon.tsx';
import { type Picked, uploadTo } from './picking.ts';
import { t } from './strings.ts';
import { startDrag, useDrop } from './use-drop.ts';
import type { Selection } from './use-selection.ts';

const TILE_PX = 168;

interface Shared {
  selection: Selection;
  isGrid: boolean;
  /** Absent for someone who may only read. */
  ask?: (asking: Asking) => void;
}

function EntryView({
  entry,
  selection,
  isGrid,
  ask,
  takesFocus,
}: Shared & { entry: Entry; takesFocus: boolean }) {
  const file = isFile(entry) ? entry : undefined;
  const isSelected = selection.has(entry);
  const onFiles = (picked: Picked[]) => uploadTo(entry.id, picked);
  const { isOver, handlers } = useDrop(ask && !file ? { moveTo: entry.id, onFiles } : {});
  const focus = useCallback(
    (link: HTMLElement | null) => (takesFocus ? link?.focus() : undefined),
    [takesFocus],
  );
  return (
    <div
      data-entry={entry.id}
      className={clsx(
        'group relative flex min-w-0 items-center gap-2.5 hover:bg-hover',
        isGrid ? 'flex-wrap gap-y-0 overflow-hidden rounded-lg border' : 'h-10 border-b pr-2 pl-4',
        isSelected && 'bg-selected!',
        isOver && 'outline-2 -outline-offset-2 outline-info',
      )}
      {...handlers}
    >
      <input
        type="checkbox"
        aria-label={t('select', { name: entry.name })}
        className={clsx(
          'z-10 size-3.5 shrink-0 accent-ink',
          isGrid && 'absolute top-2.5 left-2.5',
          !isSelected && 'on-hover',
        )}
        checked={isSelected}
        readOnly
        onClick={(event: MouseEvent) => selection.toggle(entry, event.shiftKey)}
      />
      <FileIcon
        entry={entry}
        className={
          isGrid
            ? 'h-32 w-full border-b bg-sunken [&_svg]:size-9 [&_svg]:stroke-1'
            : 'size-6 rounded-sm'
        }
      />
      <Link
        ref={focus}
        to={pathOf({ type: file ? 'FILE' : 'FOLDER', id: entry.id })}
        search={keepChat}
        title={entry.name}
        draggable={Boolean(ask)}
        onDragStart={(event) => startDrag(event, isSelected ? selection.entries : [entry])}
        className={clsx(
          'w-0 flex-1 truncate outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-info focus-visible:after:outline-2',
          isGrid && 'py-2 pl-2.5',
        )}
      >
        {entry.name}
      </Link>
      {!isGrid && (
        <>
          <span className="w-16 text-right text-xs text-muted tabular-nums">
            {file && formatBytes(file.sizeBytes)}
          </span>
          <span className="w-24 text-right text-xs text-muted @max-lg:hidden">
            {formatRecent(entry.updatedAt)}
          </span>
        </>
      )}
      <ActionsMenu name={entry.name} className={clsx('on-hover z-10', isGrid && 'mr-1 -ml-2')}>
        <EntryMenuItems entry={entry} ask={ask} />
      </ActionsMenu>
    </div>
  );
}

/** Only the lines in view are drawn. In the grid, a line is as many tiles as fit. */
export function EntryList({ entries, ...shared }: Shared & { entries: Entry[] }) {
  const { isGrid, selection } = shared;
  const [widthPx, setWidthPx] = useState(0);
  const [focusedId, setFocusedId] = useState<string>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidthPx(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const perLine = isGrid ? Math.max(2, Math.floor(widthPx / (TILE_PX + 12))) : 1;
  const lines = useMemo(
    () => batchesOf(entries, perLine).map((line) => ({ id: line[0]?.id ?? '', line })),
    [entries, perLine],
  );
  const focusedIndex = () => {
    const id = document.activeElement?.closest('[data-entry]')?.getAttribute('data-entry');
    return entries.findIndex((entry) => entry.id === id);
  };
  const step = (by: number) => () => setFocusedId(entries[Math.max(0, focusedIndex() + by)]?.id);
  const toggle = () => {
    const entry = entries[focusedIndex()];
    if (entry) selection.toggle(entry, false);
  };
  useKeys({ j: step(1), k: step(-1), x: toggle });
  return (
    <div ref={measure} className="isolate flex min-h-0 flex-1 flex-col">
      <VirtualList
        key={perLine}
        items={lines}
        estimatePx={isGrid ? 178 : 40}
        className="flex-1"
        onBlur={() => setFocusedId(undefined)}
      >
        {({ line }) => (
          <div
            className={clsx('grid', isGrid && 'gap-3 px-4 pt-3')}
            style={{ gridTemplateColumns: `repeat(${perLine}, minmax(0, 1fr))` }}
          >
            {line.map((entry) => (
              <EntryView
                key={entry.id}
                entry={entry}
                takesFocus={entry.id === focusedId}
                {...shared}
              />
            ))}
          </div>
        )}
      </VirtualList>
    </div>
  );
}

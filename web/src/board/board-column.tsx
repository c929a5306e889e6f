import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import { ArrowLeft, ArrowRight, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { usePane } from '../frame/frame-state.ts';
import type { CardFragment, ColumnFragment } from '../generated/graphql.ts';
import { isDraft } from '../live/edits.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { BoardCard } from './board-card.tsx';
import { addingTo, cardToFocus } from './board-keys.ts';
import { useColumnDrop } from './card-drag.ts';
import { createCard } from './card-edits.ts';
import { columnStep, deleteColumn, renameColumn } from './column-edits.ts';
import { t } from './strings.ts';

function ColumnHeader({ column, count }: { column: ColumnFragment; count: number }) {
  const { canEdit } = useViewer();
  const [isRenaming, setRenaming] = useState(false);
  return (
    <div className="group flex h-10 shrink-0 items-center gap-2 px-2">
      {isRenaming ? (
        <InlineInput
          label={t('columnName')}
          initial={column.name}
          onCommit={(name) => renameColumn(column.id, name)}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <>
          <h2 className="truncate pl-1.5 font-medium">{column.name}</h2>
          <span className="mr-auto text-muted tabular-nums">{count}</span>
        </>
      )}
      {canEdit && (
        <ActionsMenu name={column.name} className="on-hover">
          <MenuItem icon={Pencil} onClick={() => setRenaming(true)}>
            {common('rename')}
          </MenuItem>
          <MenuItem icon={ArrowLeft} onClick={columnStep(column, -1)}>
            {t('moveLeft')}
          </MenuItem>
          <MenuItem icon={ArrowRight} onClick={columnStep(column, 1)}>
            {t('moveRight')}
          </MenuItem>
          <MenuSeparator />
          <MenuItem
            icon={Trash2}
            danger
            onClick={count === 0 ? () => deleteColumn(column) : undefined}
          >
            {t(count === 0 ? 'deleteColumn' : 'emptyItFirst')}
          </MenuItem>
        </ActionsMenu>
      )}
    </div>
  );
}

function AddCard({ column }: { column: ColumnFragment }) {
  return useReactiveVar(addingTo) === column.id ? (
    <InlineInput
      repeats
      label={t('cardTitle')}
      className="h-10 rounded-lg px-3"
      onCommit={(title) => createCard(column, title)}
      onClose={() => addingTo(null)}
    />
  ) : (
    <Button
      variant="ghost"
      size="medium"
      className="w-full justify-start! px-2! font-normal text-muted!"
      onClick={() => addingTo(column.id)}
    >
      <Plus />
      {t('addCard')}
    </Button>
  );
}

export function BoardColumn({ column, cards }: { column: ColumnFragment; cards: CardFragment[] }) {
  const { canEdit } = useViewer();
  const selectedId = usePane().card;
  const focusId = useReactiveVar(cardToFocus);
  const { ref, isOver } = useColumnDrop(column.id, canEdit);
  return (
    <section
      ref={ref}
      aria-label={column.name}
      inert={isDraft(column)}
      className={clsx(
        'flex max-w-column min-w-56 flex-1 flex-col rounded-lg transition-colors max-md:min-w-column',
        isOver ? 'bg-selected' : 'bg-sunken',
      )}
    >
      <ColumnHeader column={column} count={cards.length} />
      <VirtualList
        items={cards}
        estimatePx={64}
        revealId={focusId ?? cards.findLast(isDraft)?.id ?? selectedId}
      >
        {(card) => (
          <BoardCard
            card={card}
            isSelected={card.id === selectedId}
            takesFocus={card.id === focusId}
          />
        )}
      </VirtualList>
      <div className="px-2 pt-[3px] pb-2">
        {canEdit ? (
          <AddCard column={column} />
        ) : (
          cards.length === 0 && <p className="px-1.5 text-muted">{t('noCards')}</p>
        )}
      </div>
    </section>
  );
}

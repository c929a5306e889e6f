import { useReactiveVar } from '@apollo/client/react';
import { clsx } from 'clsx';
import {
  ArrowLeft,
  ArrowRight,
  CircleCheck,
  Pencil,
  Plus,
  SquareCheck,
  Trash2,
} from 'lucide-react';
import { useState } from 'react';
import type { ColumnFragment } from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { ActionsMenu, MenuItem, MenuSeparator } from '../ui/menu.tsx';
import { common } from '../ui/strings.ts';
import { cardsOf, columnsOf } from './board-data.ts';
import { addingTo } from './board-keys.ts';
import { useBoardView } from './board-view.ts';
import { columnStep, deleteColumn, updateColumn } from './column-edits.ts';
import { addToLane, type Lane } from './lanes.ts';
import { select } from './selection.ts';
import { t } from './strings.ts';

function ColumnMenuItems({ column, onRename }: { column: ColumnFragment; onRename: () => void }) {
  const isEmpty = cardsOf(column.id).length === 0;
  return (
    <>
      <MenuItem icon={Pencil} onClick={onRename}>
        {common('rename')}
      </MenuItem>
      <MenuItem
        icon={CircleCheck}
        onClick={() => updateColumn(column.id, { isDone: !column.isDone })}
      >
        {t(column.isDone ? 'countAsOpen' : 'countAsDone')}
      </MenuItem>
      <MenuItem icon={ArrowLeft} onClick={columnStep(column, -1)}>
        {t('moveLeft')}
      </MenuItem>
      <MenuItem icon={ArrowRight} onClick={columnStep(column, 1)}>
        {t('moveRight')}
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} danger onClick={isEmpty ? () => deleteColumn(column) : undefined}>
        {t(isEmpty ? 'deleteColumn' : 'emptyItFirst')}
      </MenuItem>
    </>
  );
}

export function LaneHeader({
  lane: { name, cards, column },
  canEdit,
}: {
  lane: Lane;
  canEdit: boolean;
}) {
  const [isRenaming, setRenaming] = useState(false);
  const selectAll = () => select(cards.map(({ id }) => id));
  return (
    <div className="group flex h-10 shrink-0 items-center gap-2 px-2">
      {isRenaming && column ? (
        <InlineInput
          label={t('columnName')}
          initial={name}
          onCommit={(text) => updateColumn(column.id, { name: text })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <>
          <h2 className="truncate pl-1.5 font-medium">{name}</h2>
          {column?.isDone && (
            <CircleCheck aria-label={t('doneColumn')} className="size-3.5 text-success" />
          )}
          <span className="mr-auto text-muted tabular-nums">{cards.length}</span>
        </>
      )}
      {canEdit && (
        <ActionsMenu name={name} className="on-hover">
          <MenuItem icon={SquareCheck} onClick={cards.length > 0 ? selectAll : undefined}>
            {t('selectAll')}
          </MenuItem>
          {column && <ColumnMenuItems column={column} onRename={() => setRenaming(true)} />}
        </ActionsMenu>
      )}
    </div>
  );
}

export function AddCard({
  lane,
  projectId,
  className,
}: {
  lane: Lane;
  projectId: string;
  className?: string;
}) {
  const { view } = useBoardView();
  const add = async (title: string) => {
    const [first] = columnsOf(projectId);
    return first ? addToLane(lane, first, view, title) : null;
  };
  return useReactiveVar(addingTo) === lane.id ? (
    <InlineInput
      repeats
      label={t('cardTitle')}
      className={clsx('px-3', className)}
      onCommit={add}
      onClose={() => addingTo(null)}
    />
  ) : (
    <Button
      variant="ghost"
      size="medium"
      className="w-full justify-start! px-2! font-normal text-muted!"
      onClick={() => addingTo(lane.id)}
    >
      <Plus />
      {t('addCard')}
    </Button>
  );
}

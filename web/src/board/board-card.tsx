import { useReactiveVar } from '@apollo/client/react';
import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { Sparkles, TextAlignStart } from 'lucide-react';
import { memo, useEffect, useRef, useState, type MouseEvent } from 'react';
import { WorkBadge } from '../card-runs/work-badge.tsx';
import type { CardFragment } from '../generated/graphql.ts';
import { isDraft } from '../live/edits.ts';
import { columns, useRow } from '../live/workspace.ts';
import { InlineInput } from '../ui/inline-input.tsx';
import { Badge } from '../ui/marks.tsx';
import { ActionsMenu } from '../ui/menu.tsx';
import { useCanEdit } from './board-data.ts';
import { slotToFocus } from './board-keys.ts';
import { useCardDrag } from './card-drag.ts';
import { updateCard } from './card-edits.ts';
import { ChecklistBadge, DueBadge, LabelChip, PriorityMark } from './card-marks.tsx';
import { CardMenuItems } from './card-menu.tsx';
import { selectedIds, selectUpTo, toggleSelected } from './selection.ts';
import { t } from './strings.ts';
import { TeammateAvatar } from './teammates.tsx';

function CardFacts({ card, className }: { card: CardFragment; className: string }) {
  const { dueOn, changedByRunId } = card;
  const isDone = useRow(columns, card.columnId)?.isDone ?? false;
  return (
    <div className={clsx('flex items-center gap-1.5 empty:hidden', className)}>
      <WorkBadge card={card} />
      {card.labels.map((label) => (
        <LabelChip key={label} label={label} />
      ))}
      {dueOn && <DueBadge dueOn={dueOn} isDone={isDone} />}
      <ChecklistBadge card={card} />
      {changedByRunId && (
        <Link
          to="/loopscope/$runId"
          params={{ runId: changedByRunId }}
          title={t('byAgent')}
          draggable={false}
          className="relative flex rounded-sm"
        >
          <Badge tone="agent">
            <Sparkles />
            {t('agent')}
          </Badge>
        </Link>
      )}
    </div>
  );
}

const looks = {
  card: {
    slot: 'px-2 py-[3px]',
    body: 'panel flex flex-wrap items-center gap-x-1.5 gap-y-1 py-2 pr-2 pl-3',
    title: 'order-2 line-clamp-4 w-full wrap-anywhere after:-inset-px after:rounded-lg',
    key: 'flex h-6 items-center',
    facts: 'order-3 mt-0.5 mb-0.5 w-full flex-wrap',
    end: 'order-1 ml-auto flex-row-reverse',
  },
  row: {
    slot: 'border-b',
    body: 'flex h-9 items-center gap-2 pr-2 pl-4 hover:bg-hover',
    title: 'min-w-24 flex-1 truncate after:inset-0 after:-outline-offset-2',
    key: 'flex min-w-24 items-center',
    facts: 'min-w-0 overflow-hidden @max-xl:hidden',
    end: 'min-w-14 justify-end',
  },
};

interface BoardCardProps {
  card: CardFragment;
  laneId: string;
  look: keyof typeof looks;
  isOpen: boolean;
  takesFocus: boolean;
}

function selectOnClick(event: MouseEvent, id: string): void {
  if (!event.shiftKey && !event.metaKey && !event.ctrlKey) return;
  event.preventDefault();
  if (event.shiftKey) selectUpTo(id);
  else toggleSelected(id);
}

function CardLink({ card, look, takesFocus }: Omit<BoardCardProps, 'laneId' | 'isOpen'>) {
  const canEdit = useCanEdit(card.projectId);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (!takesFocus) return;
    link.current?.focus();
    slotToFocus(null);
  }, [takesFocus]);
  return (
    <Link
      ref={link}
      to="."
      search={(last) => ({ ...last, chat: undefined, card: card.id })}
      draggable={false}
      onClick={(event) => canEdit && selectOnClick(event, card.id)}
      className={clsx(
        'font-medium outline-none after:absolute after:outline-info focus-visible:after:outline-2',
        looks[look].title,
      )}
    >
      {card.title}
    </Link>
  );
}

function SelectBox({ card, isSelected }: { card: CardFragment; isSelected: boolean }) {
  return (
    <input
      type="checkbox"
      aria-label={t('selectCard', { name: card.title })}
      checked={isSelected}
      readOnly
      onClick={(event) => (event.shiftKey ? selectUpTo : toggleSelected)(card.id)}
      className={clsx('relative z-1 size-3.5 shrink-0 accent-ink', !isSelected && 'on-hover')}
    />
  );
}

/** A card of the board view, or a row of the list view. */
export const BoardCard = memo(function BoardCard(props: BoardCardProps) {
  const { card, laneId, look, isOpen } = props;
  const isEditable = useCanEdit(card.projectId) && !isDraft(card);
  const isSelected = useReactiveVar(selectedIds).has(card.id);
  const [isRenaming, setRenaming] = useState(false);
  const { slotRef, handleRef, isDragging, edge } = useCardDrag(
    card.id,
    laneId,
    isEditable && !isRenaming,
  );
  const classes = looks[look];
  const box = isEditable && <SelectBox card={card} isSelected={isSelected} />;
  return (
    <div ref={slotRef} className={clsx('relative', classes.slot)} inert={isDraft(card)}>
      {edge && (
        <div
          className={clsx(
            'absolute inset-x-2 z-1 h-0.5 rounded-sm bg-info',
            edge === 'top' ? '-top-px' : '-bottom-px',
          )}
        />
      )}
      <div
        ref={handleRef}
        data-card={card.id}
        data-lane={laneId}
        className={clsx(
          'group relative select-none',
          classes.body,
          isSelected
            ? 'border-info bg-info/8!'
            : isOpen
              ? 'border-muted'
              : 'hover:border-line-strong',
          isOpen && look === 'row' && 'bg-selected',
          isDragging && 'opacity-40',
        )}
      >
        {look === 'row' && box}
        <span className={clsx('gap-1 text-xs text-muted tabular-nums', classes.key)}>
          {card.key}
          {card.priority && <PriorityMark priority={card.priority} />}
          {card.hasDescription && <TextAlignStart className="size-3.5" />}
        </span>
        {isRenaming ? (
          <InlineInput
            label={t('cardTitle')}
            initial={card.title}
            className={clsx(look === 'card' && 'order-2')}
            onCommit={(title) => updateCard(card.id, { title })}
            onClose={() => setRenaming(false)}
          />
        ) : (
          <CardLink {...props} />
        )}
        <CardFacts card={card} className={classes.facts} />
        <span className={clsx('flex items-center gap-1', classes.end)}>
          {card.assigneeId && <TeammateAvatar id={card.assigneeId} />}
          {isEditable && (
            <ActionsMenu name={card.title} className="on-hover relative size-6!">
              <CardMenuItems card={card} onRename={() => setRenaming(true)} />
            </ActionsMenu>
          )}
          {look === 'card' && box}
        </span>
      </div>
    </div>
  );
});

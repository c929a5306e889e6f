import { Link } from '@tanstack/react-router';
import { clsx } from 'clsx';
import { CalendarDays, Sparkles, TextAlignStart } from 'lucide-react';
import { memo, useEffect, useRef, useState } from 'react';
import type { CardFragment } from '../generated/graphql.ts';
import { formatDay, today } from '../i18n/format.ts';
import { isDraft } from '../live/edits.ts';
import { useViewer } from '../session/viewer.ts';
import { InlineInput } from '../ui/inline-input.tsx';
import { Badge } from '../ui/marks.tsx';
import { ActionsMenu } from '../ui/menu.tsx';
import { cardToFocus } from './board-keys.ts';
import { useCardDrag } from './card-drag.ts';
import { updateCard } from './card-edits.ts';
import { CardMenuItems } from './card-menu.tsx';
import { t } from './strings.ts';

function CardFacts({ card: { dueOn, description, changedByRunId } }: { card: CardFragment }) {
  const isOverdue = dueOn !== null && dueOn < today();
  return (
    <div className="mt-2 flex items-center gap-2 empty:hidden">
      {dueOn && (
        <Badge tone={isOverdue ? 'danger' : 'neutral'}>
          <CalendarDays aria-label={t(isOverdue ? 'overdue' : 'due')} />
          <time dateTime={dueOn}>{formatDay(dueOn)}</time>
        </Badge>
      )}
      {description && <TextAlignStart className="size-3.5 text-muted" />}
      {changedByRunId && (
        <Link
          to="/loopscope/$runId"
          params={{ runId: changedByRunId }}
          title={t('byAgent')}
          draggable={false}
          className="relative ml-auto flex rounded-sm"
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

interface BoardCardProps {
  card: CardFragment;
  isSelected: boolean;
  takesFocus: boolean;
}

export const BoardCard = memo(function BoardCard({ card, isSelected, takesFocus }: BoardCardProps) {
  const isEditable = useViewer().canEdit && !isDraft(card);
  const [isRenaming, setRenaming] = useState(false);
  const { slotRef, handleRef, isDragging, edge } = useCardDrag(card, isEditable && !isRenaming);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (!takesFocus) return;
    link.current?.focus();
    cardToFocus(null);
  }, [takesFocus]);
  return (
    <div ref={slotRef} className="relative px-2 py-[3px]" inert={isDraft(card)}>
      {edge && (
        <div
          className={clsx(
            'absolute inset-x-2 h-0.5 rounded-sm bg-info',
            edge === 'top' ? '-top-px' : '-bottom-px',
          )}
        />
      )}
      <div
        ref={handleRef}
        data-card={card.id}
        className={clsx(
          'group panel relative px-3 py-2.5',
          isSelected ? 'border-muted' : 'hover:border-line-strong',
          isDragging && 'opacity-40',
        )}
      >
        {isRenaming ? (
          <InlineInput
            label={t('cardTitle')}
            initial={card.title}
            onCommit={(title) => updateCard(card.id, { title })}
            onClose={() => setRenaming(false)}
          />
        ) : (
          <Link
            ref={link}
            to="."
            search={{ card: card.id }}
            draggable={false}
            className="line-clamp-4 pr-5 font-medium outline-none wrap-anywhere after:absolute after:-inset-px after:rounded-lg after:outline-info focus-visible:after:outline-2"
          >
            {card.title}
          </Link>
        )}
        <CardFacts card={card} />
        {isEditable && (
          <ActionsMenu
            name={card.title}
            className={clsx('on-hover absolute top-1.5 right-1', isRenaming && 'invisible')}
          >
            <CardMenuItems card={card} onRename={() => setRenaming(true)} />
          </ActionsMenu>
        )}
      </div>
    </div>
  );
});

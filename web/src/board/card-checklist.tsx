import { clsx } from 'clsx';
import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import type { CardBodyFragment } from '../generated/graphql.ts';
import { isDraftId } from '../live/edits.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import {
  addChecklistItem,
  changeChecklistItem,
  type ChecklistItem,
  removeChecklistItem,
} from './card-body.ts';
import { t } from './strings.ts';

function Item({
  cardId,
  item,
  canEdit,
}: {
  cardId: string;
  item: ChecklistItem;
  canEdit: boolean;
}) {
  const { id, text, done } = item;
  const [isRenaming, setRenaming] = useState(false);
  return (
    <li className="group flex min-h-8 items-center gap-2" inert={isDraftId(id)}>
      <input
        type="checkbox"
        aria-label={text}
        className="size-3.5 shrink-0 accent-ink"
        checked={done}
        disabled={!canEdit}
        onChange={() => void changeChecklistItem(cardId, { id, done: !done })}
      />
      {isRenaming ? (
        <InlineInput
          label={t('checklistItem')}
          initial={text}
          onCommit={(typed) => changeChecklistItem(cardId, { id, text: typed })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <button
          type="button"
          disabled={!canEdit}
          onClick={() => setRenaming(true)}
          className={clsx(
            'flex-1 py-1 text-left wrap-anywhere enabled:cursor-text',
            done && 'text-muted line-through',
          )}
        >
          {text}
        </button>
      )}
      {canEdit && (
        <IconButton
          icon={X}
          label={t('removeItem', { name: text })}
          className="on-hover"
          onClick={() => void removeChecklistItem(cardId, id)}
        />
      )}
    </li>
  );
}

export function CardChecklist({ body, canEdit }: { body: CardBodyFragment; canEdit: boolean }) {
  const { id, checklist } = body;
  const [isAdding, setAdding] = useState(false);
  if (!canEdit && checklist.length === 0) return null;
  return (
    <section aria-label={t('checklist')} className="border-t pt-3">
      <h4 className="flex h-7 items-center gap-2 text-muted">
        {t('checklist')}
        {checklist.length > 0 && (
          <span className="tabular-nums">
            {checklist.filter(({ done }) => done).length}/{checklist.length}
          </span>
        )}
      </h4>
      <ul>
        {checklist.map((item) => (
          <Item key={item.id} cardId={id} item={item} canEdit={canEdit} />
        ))}
      </ul>
      {isAdding && (
        <InlineInput
          repeats
          label={t('checklistItem')}
          onCommit={(text) => addChecklistItem(body, text)}
          onClose={() => setAdding(false)}
        />
      )}
      {canEdit && !isAdding && (
        <Button variant="ghost" className="-ml-2 px-2! font-normal" onClick={() => setAdding(true)}>
          <Plus className="size-3.5 text-muted" />
          {t('addItem')}
        </Button>
      )}
    </section>
  );
}

import { Plus, X } from 'lucide-react';
import { useId, useState } from 'react';
import type { CardFragment } from '../generated/graphql.ts';
import { cards } from '../live/workspace.ts';
import { Button } from '../ui/button.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { updateCard } from './card-edits.ts';
import { LabelChip } from './card-marks.tsx';
import { labelsIn } from './lanes.ts';
import { t } from './strings.ts';

/** Suggests the project's labels, and keeps their spelling when one is typed in another case. */
export function LabelAdder({
  projectId,
  onAdd,
}: {
  projectId: string;
  onAdd: (label: string) => Promise<unknown>;
}) {
  const [known, setKnown] = useState<string[] | null>(null);
  const listId = useId();
  const open = () =>
    setKnown(
      labelsIn(
        cards
          .rows()
          .values()
          .filter((card) => card.projectId === projectId),
      ),
    );
  if (!known) {
    return (
      <Button variant="ghost" className="px-2! font-normal" onClick={open}>
        <Plus className="size-3.5 text-muted" />
        {t('addLabel')}
      </Button>
    );
  }
  const add = (text: string) =>
    onAdd(known.find((label) => label.toLowerCase() === text.toLowerCase()) ?? text);
  return (
    <>
      <InlineInput
        repeats
        label={t('label')}
        list={listId}
        className="min-h-7! w-36!"
        onCommit={add}
        onClose={() => setKnown(null)}
      />
      <datalist id={listId}>
        {known.map((label) => (
          <option key={label}>{label}</option>
        ))}
      </datalist>
    </>
  );
}

export function CardLabels({ card, canEdit }: { card: CardFragment; canEdit: boolean }) {
  return (
    <div className="flex min-w-0 flex-wrap items-center gap-1 py-0.5 has-[>span]:pl-2">
      {card.labels.map((label) => (
        <LabelChip key={label} label={label}>
          {canEdit && (
            <button
              type="button"
              aria-label={t('removeLabel', { name: label })}
              className="-mr-0.5 text-muted hover:text-ink"
              onClick={() => void updateCard(card.id, { removeLabels: [label] })}
            >
              <X className="size-3" />
            </button>
          )}
        </LabelChip>
      ))}
      {canEdit && (
        <LabelAdder
          projectId={card.projectId}
          onAdd={(label) => updateCard(card.id, { addLabels: [label] })}
        />
      )}
    </div>
  );
}

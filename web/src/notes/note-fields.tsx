import { Lock, Tag, X } from 'lucide-react';
import { useState } from 'react';
import type { NoteFragment } from '../generated/graphql.ts';
import { ItemChip } from '../items/item-chip.tsx';
import { nameOf } from '../items/kinds.ts';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { InlineInput } from '../ui/inline-input.tsx';
import { Badge } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';
import { updateNote } from './note-data.ts';
import { decisions } from './note-row.tsx';
import { t } from './strings.ts';

function Title({
  note: { id, title, version },
  canEdit,
}: {
  note: NoteFragment;
  canEdit: boolean;
}) {
  const [typed, setTyped] = useState<string>();
  const isNew = version === 1 && title === t('untitled');
  const commit = () => {
    if (typed?.trim() && typed !== title) void updateNote(id, { title: typed.trim() });
    setTyped(undefined);
  };
  return (
    <textarea
      aria-label={t('title')}
      placeholder={t('untitled')}
      rows={1}
      maxLength={200}
      readOnly={!canEdit}
      autoFocus={isNew}
      value={typed ?? (isNew ? '' : title)}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        document.querySelector<HTMLElement>('.note-text')?.focus();
      }}
      className="field-sizing-content w-full resize-none text-xl! font-semibold outline-none"
    />
  );
}

function Tags({ note: { id, tags }, canEdit }: { note: NoteFragment; canEdit: boolean }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      {tags.map((tag) => (
        <Badge key={tag}>
          {tag}
          {canEdit && (
            <button
              type="button"
              aria-label={t('removeTag', { name: tag })}
              onClick={() => void updateNote(id, { tags: tags.filter((each) => each !== tag) })}
            >
              <X />
            </button>
          )}
        </Badge>
      ))}
      {isAdding && (
        <InlineInput
          repeats
          label={t('addTag')}
          className="min-h-7 w-36"
          onCommit={(tag) => updateNote(id, { tags: [...new Set([...tags, tag])] })}
          onClose={() => setAdding(false)}
        />
      )}
      {canEdit && !isAdding && (
        <Button variant="ghost" onClick={() => setAdding(true)}>
          <Tag className="size-3.5" />
          {t('addTag')}
        </Button>
      )}
    </>
  );
}

export function NoteFields({ note }: { note: NoteFragment }) {
  const { canEdit } = useViewer();
  return (
    <div className="flex flex-col items-start gap-2">
      {note.parentId && <ItemChip id={note.parentId} type="NOTE" />}
      <Title note={note} canEdit={canEdit} />
      <div className="-ml-2 flex flex-wrap items-center gap-1.5">
        <Select
          quiet
          aria-label={t('decision')}
          disabled={!canEdit}
          value={note.decision ?? ''}
          options={[{ value: '', label: t('noDecision') }, ...optionsOf(decisions, nameOf)]}
          onChange={(decision) => void updateNote(note.id, { decision: decision || null })}
        />
        {note.visibility === 'PRIVATE' && (
          <Badge>
            <Lock />
            {common('private')}
          </Badge>
        )}
        <Tags note={note} canEdit={canEdit} />
      </div>
    </div>
  );
}

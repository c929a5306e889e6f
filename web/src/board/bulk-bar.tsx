import { Trash2, X } from 'lucide-react';
import { useState } from 'react';
import type { ColumnFragment, ProjectFragment } from '../generated/graphql.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { type Option, optionsOf, Select, TextField } from '../ui/fields.tsx';
import { useKeys } from '../ui/keys.ts';
import { common } from '../ui/strings.ts';
import { NONE, priorities } from './board-view.ts';
import { deleteCards, moveCards, updateCards } from './card-edits.ts';
import { LabelAdder } from './card-labels.tsx';
import { labelsIn } from './lanes.ts';
import { clearSelection, useSelectedCards } from './selection.ts';
import { t } from './strings.ts';
import { teammateOptions, useTeammatesOf } from './teammates.tsx';

function Choice({
  label,
  options,
  onChoose,
}: {
  label: string;
  options: Option[];
  onChoose: (value: string) => unknown;
}) {
  return (
    <Select
      quiet
      aria-label={label}
      value=""
      options={[{ value: '', label }, ...options]}
      onChange={onChoose}
    />
  );
}

function DueDialog({ ids, onClose }: { ids: string[]; onClose: () => void }) {
  return (
    <FormDialog
      title={t('setDue')}
      submitLabel={common('save')}
      onClose={onClose}
      onSubmit={({ optional }) => updateCards(ids, { dueOn: optional('dueOn') })}
    >
      <TextField type="date" name="dueOn" label={t('due')} hint={t('emptyClears')} />
    </FormDialog>
  );
}

interface BulkBarProps {
  project: ProjectFragment;
  columns: ColumnFragment[];
}

export function BulkBar({ project, columns }: BulkBarProps) {
  const teammates = useTeammatesOf(project);
  const [isDating, setDating] = useState(false);
  const cards = useSelectedCards();
  const ids = cards.map(({ id }) => id);
  const labels = labelsIn(cards);
  useKeys({ Escape: cards.length > 0 && clearSelection });
  if (cards.length === 0) return null;
  return (
    <div
      role="toolbar"
      aria-label={t('selection')}
      className="popup absolute inset-x-3 bottom-4 z-10 mx-auto flex w-fit flex-wrap items-center justify-center gap-0.5 p-1.5"
    >
      <span className="px-2 font-medium whitespace-nowrap">
        {t('selected', { count: cards.length })}
      </span>
      <Choice
        label={t('moveToColumn')}
        options={columns.map(({ id, name }) => ({ value: id, label: name }))}
        onChoose={(columnId) => moveCards(ids, columnId)}
      />
      <Choice
        label={t('assign')}
        options={[{ value: NONE, label: t('unassigned') }, ...teammateOptions(teammates)]}
        onChoose={(id) => updateCards(ids, { assigneeId: id === NONE ? null : id })}
      />
      <Choice
        label={t('priority')}
        options={[...optionsOf(priorities, t), { value: NONE, label: t('noPriority') }]}
        onChoose={(chosen) =>
          updateCards(ids, { priority: priorities.find((each) => each === chosen) ?? null })
        }
      />
      <Button variant="ghost" className="font-normal" onClick={() => setDating(true)}>
        {t('setDue')}
      </Button>
      <LabelAdder
        projectId={project.id}
        onAdd={(label) => updateCards(ids, { addLabels: [label] })}
      />
      {labels.length > 0 && (
        <Choice
          label={t('removeALabel')}
          options={optionsOf(labels, String)}
          onChoose={(label) => updateCards(ids, { removeLabels: [label] })}
        />
      )}
      <IconButton icon={Trash2} label={common('delete')} onClick={() => void deleteCards(cards)} />
      <IconButton icon={X} label={t('clearSelection')} onClick={clearSelection} />
      {isDating && <DueDialog ids={ids} onClose={() => setDating(false)} />}
    </div>
  );
}

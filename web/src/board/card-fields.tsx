import { clsx } from 'clsx';
import { useState, type ReactNode } from 'react';
import type { CardFragment } from '../generated/graphql.ts';
import { formatDay } from '../i18n/format.ts';
import { Why } from '../items/activity.tsx';
import { columns, projects, useRow, useRows } from '../live/workspace.ts';
import { type Option, optionsOf, Select } from '../ui/fields.tsx';
import { common } from '../ui/strings.ts';
import { columnsOf, useCanEdit } from './board-data.ts';
import { priorities } from './board-view.ts';
import { moveCards, updateCard } from './card-edits.ts';
import { CardLabels } from './card-labels.tsx';
import { t } from './strings.ts';
import { teammateOptions, useTeammatesOf } from './teammates.tsx';

const EARLIEST_DAY = '1900-01-01';
const LATEST_DAY = '9999-12-31';

interface FieldProps {
  card: CardFragment;
  name: keyof CardFragment;
  label: string;
}

function Field({ card, name, label, children }: FieldProps & { children: ReactNode }) {
  return (
    <>
      <dt className="flex h-8 items-center text-muted">{label}</dt>
      <dd className="group flex min-h-8 items-center">
        {children}
        <Why id={card.id} field={name} className="on-hover ml-auto" />
      </dd>
    </>
  );
}

/** A day that is half typed, such as one in the year 0020, is not saved. */
function DayInput({ card, name, label }: FieldProps & { name: 'startOn' | 'dueOn' }) {
  const [typed, setTyped] = useState<string | null>(null);
  const shown = typed ?? card[name] ?? '';
  return (
    <span className="relative inline-flex items-center">
      <input
        type="date"
        aria-label={label}
        min={EARLIEST_DAY}
        max={LATEST_DAY}
        className={clsx(
          'peer h-7 rounded-md px-2 hover:bg-hover',
          !shown && 'not-focus-within:text-transparent',
        )}
        value={shown}
        onBlur={() => setTyped(null)}
        onChange={({ target: { value, validity } }) => {
          setTyped(validity.valid ? null : value);
          if (validity.valid) void updateCard(card.id, { [name]: value || null });
        }}
      />
      {!shown && (
        <span className="pointer-events-none absolute left-2 text-muted peer-focus-within:hidden">
          {common('none')}
        </span>
      )}
    </span>
  );
}

function DayField(props: FieldProps & { name: 'startOn' | 'dueOn' }) {
  const day = props.card[props.name];
  return (
    <Field {...props}>
      {useCanEdit(props.card.projectId) ? (
        <DayInput {...props} />
      ) : (
        <span className="px-2">{day ? formatDay(day) : common('none')}</span>
      )}
    </Field>
  );
}

interface ChoiceProps<Value extends string> extends FieldProps {
  name: 'columnId' | 'assigneeId' | 'priority';
  options: Option<Value>[];
  onChange: (value: Value) => unknown;
}

function ChoiceField<Value extends string>({ card, name, label, ...choices }: ChoiceProps<Value>) {
  const canEdit = useCanEdit(card.projectId);
  return (
    <Field card={card} name={name} label={label}>
      <Select quiet aria-label={label} disabled={!canEdit} value={card[name] ?? ''} {...choices} />
    </Field>
  );
}

export function CardFields({ card }: { card: CardFragment }) {
  const { id, assigneeId } = card;
  const canEdit = useCanEdit(card.projectId);
  const places = columnsOf(card.projectId, useRows(columns)).map((column) => ({
    value: column.id,
    label: column.name,
  }));
  const people = teammateOptions(useTeammatesOf(useRow(projects, card.projectId)));
  if (assigneeId && !people.some(({ value }) => value === assigneeId)) {
    people.push({ value: assigneeId, label: t('formerTeammate') });
  }
  return (
    <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] text-soft">
      <ChoiceField
        card={card}
        name="columnId"
        label={t('column')}
        options={places}
        onChange={(columnId) => moveCards([id], columnId)}
      />
      <ChoiceField
        card={card}
        name="assigneeId"
        label={t('assignee')}
        options={[{ value: '', label: t('unassigned') }, ...people]}
        onChange={(chosen) => updateCard(id, { assigneeId: chosen || null })}
      />
      <ChoiceField
        card={card}
        name="priority"
        label={t('priority')}
        options={[{ value: '', label: t('noPriority') }, ...optionsOf(priorities, t)]}
        onChange={(chosen) => updateCard(id, { priority: chosen || null })}
      />
      <DayField card={card} name="startOn" label={t('start')} />
      <DayField card={card} name="dueOn" label={t('due')} />
      <Field card={card} name="labels" label={t('labels')}>
        <CardLabels card={card} canEdit={canEdit} />
      </Field>
    </dl>
  );
}

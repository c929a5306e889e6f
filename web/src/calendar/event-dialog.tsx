import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  type CalendarFragment,
  CreateEventDocument,
  type OccurrenceDetailFragment,
  UpdateEventDocument,
} from '../generated/graphql.ts';
import { timeZone } from '../i18n/language.ts';
import { PeopleList } from '../session/people-list.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextAreaField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { saved } from './calendar-data.ts';
import { RepeatFields } from './repeat-fields.tsx';
import { describeReminder, partsOf, ruleOf } from './rules.ts';
import { ScopeField, scopeIn } from './scope-dialog.tsx';
import { t } from './strings.ts';
import { FreeTimes, TimeFields } from './time-fields.tsx';
import { forApi, isDay, type Span } from './times.ts';

const REMINDERS = [0, 5, 10, 15, 30, 60, 120, 1440, 10_080];

interface EventDialogProps {
  calendars: CalendarFragment[];
  span: Span;
  /** Absent for a new event. */
  shown?: OccurrenceDetailFragment;
  /** Gives the event's id, and the key if the occurrence still has it. */
  onSaved?: (id: string, key?: string) => void;
  onClose: () => void;
}

/** Only what was edited is sent, so that a change to a series leaves its exceptions alone. */
function fieldsIn(values: FormValues, shown?: OccurrenceDetailFragment) {
  const edited = <Value,>(value: Value, was: unknown) => (value === was ? undefined : value);
  return {
    title: edited(values.text('title'), shown?.title),
    location: edited(values.text('location'), shown?.location),
    description: edited(values.text('description').replaceAll('\r\n', '\n'), shown?.description),
    busy: edited(values.text('showAs') === 'busy', shown?.busy),
    calendarId: values.optional('calendarId'),
    reminderMinutes: values.number('reminder'),
  };
}

function Settings({
  calendars,
  shown,
  span,
}: Pick<EventDialogProps, 'calendars' | 'shown' | 'span'>) {
  const minutes = shown?.event.reminderMinutes ?? undefined;
  const reminders = [...new Set([...REMINDERS, minutes ?? 0])].toSorted((a, b) => a - b);
  const own = calendars.find(({ visibility }) => visibility === 'PRIVATE');
  const choices = calendars.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <FieldGrid>
      <SelectField
        label={common('calendar')}
        name="calendarId"
        defaultValue={shown?.event.calendar?.id ?? own?.id}
        options={own || shown ? choices : [{ value: '', label: t('personal') }, ...choices]}
      />
      <TextField label={t('location')} name="location" defaultValue={shown?.location} />
      <SelectField
        label={t('reminder')}
        name="reminder"
        defaultValue={minutes}
        options={[
          { value: '', label: common('none') },
          ...reminders.map((each) => ({ value: String(each), label: describeReminder(each) })),
        ]}
      />
      <SelectField
        label={t('showAs')}
        name="showAs"
        defaultValue={(shown?.busy ?? !isDay(span.start)) ? 'busy' : 'free'}
        options={optionsOf(['busy', 'free'] as const, t)}
      />
    </FieldGrid>
  );
}

export function EventDialog({ calendars, span: first, shown, onSaved, onClose }: EventDialogProps) {
  const [span, setSpan] = useState(first);
  const [parts, setParts] = useState(partsOf(shown?.event.rule ?? null));
  const rule = ruleOf(parts);
  const hasNewRule = rule !== (shown?.event.rule ?? null);
  const submit = async (values: FormValues, form: HTMLFormElement) => {
    const times = { start: forApi(span.start), end: forApi(span.end) };
    // Until the people have loaded, none is ticked.
    const attendeeIds = form.elements.namedItem('userIds') ? values.all('userIds') : undefined;
    const fields = { ...fieldsIn(values, shown), attendeeIds, ...(hasNewRule && { rule }) };
    if (!shown) {
      const input = { ...fields, ...times, title: values.text('title'), timeZone: timeZone() };
      return saved(mutate(CreateEventDocument, { input }));
    }
    const [{ id }, scope] = [shown.event, scopeIn(values)];
    const isMoved = span.start !== first.start || span.end !== first.end;
    const input = { ...fields, ...(isMoved && times), id, occurrence: shown.key, scope };
    const { updateEvent } = await saved(mutate(UpdateEventDocument, { input }));
    const keepsKey = updateEvent.id === id && (scope === 'THIS' || !(isMoved || hasNewRule));
    return onSaved?.(updateEvent.id, (keepsKey && shown.key) || undefined);
  };
  return (
    <FormDialog
      title={t(shown ? 'editEvent' : 'newEvent')}
      submitLabel={common('save')}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        label={t('title')}
        name="title"
        required
        maxLength={500}
        defaultValue={shown?.title}
      />
      <TimeFields span={span} onChange={setSpan} />
      <RepeatFields parts={parts} day={span.start.slice(0, 10)} onChange={setParts} />
      <Settings calendars={calendars} shown={shown} span={first} />
      <PeopleList
        label={t('attendees')}
        checked={shown?.event.attendees.map(({ user }) => user.id)}
      />
      {!isDay(span.start) && <FreeTimes span={span} onChange={setSpan} />}
      <TextAreaField
        label={t('description')}
        name="description"
        style={{ minHeight: '3.5rem' }}
        defaultValue={shown?.description}
      />
      {shown?.key && <ScopeField seriesOnly={hasNewRule} />}
    </FormDialog>
  );
}

import { useState } from 'react';
import { query } from '../api/client.ts';
import { FreeSlotsDocument } from '../generated/graphql.ts';
import { formatInstant, today } from '../i18n/format.ts';
import { Button } from '../ui/button.tsx';
import { FieldGrid, TextField } from '../ui/fields.tsx';
import { formValues } from '../ui/form.tsx';
import { attempt } from '../ui/toasts.tsx';
import { t } from './strings.ts';
import { isDay, minutesIn, type Span, startingAt, wallTime } from './times.ts';

const SLOTS_SHOWN = 6;

interface SpanProps {
  span: Span;
  onChange: (span: Span) => void;
}

export function TimeFields({ span, onChange }: SpanProps) {
  const allDay = isDay(span.start);
  const type = allDay ? 'date' : 'datetime-local';
  const [first, last] = [span.start.slice(0, 10), span.end.slice(0, 10)];
  const other = allDay
    ? { start: `${first}T09:00`, end: `${last}T10:00` }
    : { start: first, end: last };
  // A field is empty while it is half typed.
  const isWhole = (value: string) => value.length === span.start.length;
  return (
    <>
      <FieldGrid>
        <TextField
          label={t('starts')}
          type={type}
          required
          value={span.start}
          onChange={({ target }) =>
            isWhole(target.value) && onChange(startingAt(span, target.value))
          }
        />
        <TextField
          label={t('ends')}
          type={type}
          required
          min={span.start}
          value={span.end}
          onChange={({ target }) =>
            isWhole(target.value) && onChange({ ...span, end: target.value })
          }
        />
      </FieldGrid>
      <label className="-mt-1 flex w-fit items-center gap-2">
        <input
          type="checkbox"
          className="size-3.5 accent-ink"
          checked={allDay}
          onChange={() => onChange(other)}
        />
        {t('allDay')}
      </label>
    </>
  );
}

/** Offers times at which those ticked in its form are all free. */
export function FreeTimes({ span, onChange }: SpanProps) {
  const [starts, setStarts] = useState<string[]>();
  const find = async (form: HTMLFormElement) => {
    const day = span.start.slice(0, 10);
    const minutes = Math.min(1440, Math.max(1, minutesIn(span)));
    const input = {
      userIds: formValues(form).all('userIds'),
      minutes,
      from: day > today() ? day : null,
    };
    const { freeSlots } = await query(FreeSlotsDocument, { input });
    setStarts(freeSlots.slice(0, SLOTS_SHOWN).map(({ startsAt }) => startsAt));
  };
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <Button onClick={({ currentTarget: { form } }) => form && attempt(find(form))}>
        {t('findTime')}
      </Button>
      {starts?.length === 0 && (
        <span role="status" className="text-muted">
          {t('noFreeTime')}
        </span>
      )}
      {starts?.map((at) => (
        <Button
          key={at}
          variant={wallTime(at) === span.start ? 'primary' : 'ghost'}
          onClick={() => onChange(startingAt(span, wallTime(at)))}
        >
          {formatInstant(at, {
            weekday: 'short',
            month: 'short',
            day: 'numeric',
            hour: 'numeric',
            minute: '2-digit',
          })}
        </Button>
      ))}
    </div>
  );
}

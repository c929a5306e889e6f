import { Button } from '../ui/button.tsx';
import { FieldGrid, SelectField, TextField } from '../ui/fields.tsx';
import {
  FREQUENCIES,
  type RuleParts,
  untilDay,
  weekdayName,
  weekdayOf,
  WEEKDAYS,
} from './rules.ts';
import { t } from './strings.ts';
import { addTo } from './times.ts';

interface RepeatProps {
  parts: RuleParts;
  /** The event's first day. */
  day: string;
  onChange: (parts: RuleParts) => void;
}

function Weekdays({ parts, day, onChange }: RepeatProps) {
  const chosen = parts.BYDAY?.split(',') ?? [weekdayOf(day)];
  const toggle = (code: string) =>
    onChange({
      ...parts,
      BYDAY:
        WEEKDAYS.filter((each) => chosen.includes(each) !== (each === code)).join(',') || undefined,
    });
  return (
    <div role="group" aria-label={t('onDays')} className="flex flex-wrap gap-1">
      {WEEKDAYS.map((code) => (
        <Button
          key={code}
          aria-pressed={chosen.includes(code)}
          variant={chosen.includes(code) ? 'primary' : 'secondary'}
          onClick={() => toggle(code)}
        >
          {weekdayName(code)}
        </Button>
      ))}
    </div>
  );
}

function DayOfMonth({ parts, day, onChange }: RepeatProps) {
  const nth = Math.ceil(Number(day.slice(8)) / 7);
  const isLast = addTo(day, { weeks: 1 }).slice(5, 7) !== day.slice(5, 7);
  const places = [...(nth < 5 ? [nth] : []), ...(isLast ? [-1] : [])];
  const codes = new Set([
    ...places.map((place) => `${place}${weekdayOf(day)}`),
    ...(parts.BYDAY ? [parts.BYDAY] : []),
  ]);
  return (
    <SelectField
      label={t('onDays')}
      value={parts.BYDAY ?? ''}
      options={[
        { value: '', label: t('sameDate') },
        ...[...codes].map((value) => ({ value, label: weekdayName(value) })),
      ]}
      onChange={(BYDAY) =>
        onChange({ ...parts, BYDAY, BYMONTHDAY: undefined, BYSETPOS: undefined })
      }
    />
  );
}

function Ending({ parts, day, onChange }: RepeatProps) {
  const until = (last: string) =>
    onChange({ ...parts, COUNT: undefined, UNTIL: last.replaceAll('-', '') });
  const count = (COUNT?: string) => onChange({ ...parts, UNTIL: undefined, COUNT });
  const choose = {
    never: () => count(),
    onDate: () => until(addTo(day, { months: 3 })),
    afterCount: () => count('10'),
  };
  const counted = parts.COUNT === undefined ? 'never' : 'afterCount';
  return (
    <FieldGrid>
      <SelectField
        label={t('stops')}
        value={parts.UNTIL === undefined ? counted : 'onDate'}
        options={(['never', 'onDate', 'afterCount'] as const).map((value) => ({
          value,
          label: t(value),
        }))}
        onChange={(value) => choose[value]()}
      />
      {parts.UNTIL !== undefined && (
        <TextField
          label={t('lastDay')}
          type="date"
          required
          value={untilDay(parts.UNTIL)}
          onChange={({ target }) => until(target.value)}
        />
      )}
      {parts.COUNT !== undefined && (
        <TextField
          label={t('count')}
          type="number"
          min={1}
          required
          value={parts.COUNT}
          onChange={({ target }) => count(target.value)}
        />
      )}
    </FieldGrid>
  );
}

export function RepeatFields(props: RepeatProps) {
  const { parts, onChange } = props;
  const { FREQ = '', INTERVAL = '1', COUNT, UNTIL } = parts;
  const offered = FREQUENCIES.filter(
    (value, at) => at >= FREQUENCIES.indexOf('DAILY') || value === FREQ,
  );
  const count = Number(INTERVAL) || 1;
  return (
    <>
      <FieldGrid>
        <SelectField
          label={t('repeat')}
          value={FREQ}
          options={[
            { value: '', label: t('once') },
            ...offered.map((value) => ({ value, label: t(value, { count }) })),
          ]}
          onChange={(value) => onChange({ FREQ: value, INTERVAL, COUNT, UNTIL })}
        />
        {FREQ && (
          <TextField
            label={t('interval')}
            type="number"
            min={1}
            value={INTERVAL}
            onChange={({ target }) => onChange({ ...parts, INTERVAL: target.value })}
          />
        )}
      </FieldGrid>
      {FREQ === 'WEEKLY' && <Weekdays {...props} />}
      {FREQ === 'MONTHLY' && <DayOfMonth {...props} />}
      {FREQ && <Ending {...props} />}
    </>
  );
}

import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { errorCode } from '../api/errors.ts';
import { ScheduleTimesDocument } from '../generated/graphql.ts';
import { zoneOptions } from '../i18n/zones.ts';
import { useLoad } from '../live/use-load.ts';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import { repeatKinds, toTimingInput, type Repeat } from './repeat.ts';
import { t } from './strings.ts';
import { timeInWords, weekdayName } from './words.ts';

const WEEKDAYS = ['1', '2', '3', '4', '5', '6', '0'];

function Preview({ repeat }: { repeat: Repeat }) {
  const { data, error } = useLoad(
    'schedule-times',
    useCallback(
      async () =>
        (await query(ScheduleTimesDocument, { timing: toTimingInput(repeat) })).scheduleTimes,
      [repeat],
    ),
  );
  return (
    <p
      aria-live="polite"
      aria-label={t('next')}
      role="status"
      className="flex min-h-9 flex-wrap gap-x-4 rounded-md bg-sunken px-3 py-2 text-soft"
    >
      {error
        ? errorCode(error) === 'INVALID' && t('invalidTiming')
        : data?.map((time) => (
            <time key={time} dateTime={time}>
              {timeInWords(time)}
            </time>
          ))}
    </p>
  );
}

export function TimingFields({
  repeat,
  onChange,
}: {
  repeat: Repeat;
  onChange: (repeat: Repeat) => void;
}) {
  const { kind } = repeat;
  const field = (name: 'at' | 'time' | 'minutes' | 'cron') => ({
    required: true,
    value: repeat[name],
    onChange: ({ target }: { target: HTMLInputElement }) =>
      onChange({ ...repeat, [name]: target.value }),
  });
  return (
    <>
      <FieldGrid>
        <SelectField
          label={t('repeat')}
          options={optionsOf(repeatKinds, t)}
          value={kind}
          onChange={(chosen) => onChange({ ...repeat, kind: chosen })}
        />
        {kind === 'once' && <TextField label={t('when')} type="datetime-local" {...field('at')} />}
        {kind === 'weekly' && (
          <SelectField
            label={t('weekday')}
            options={optionsOf(WEEKDAYS, weekdayName)}
            value={repeat.weekday}
            onChange={(weekday) => onChange({ ...repeat, weekday })}
          />
        )}
        {['daily', 'weekdays', 'weekly'].includes(kind) && (
          <TextField label={t('time')} type="time" {...field('time')} />
        )}
        {kind === 'interval' && (
          <TextField label={t('minutes')} type="number" min={5} {...field('minutes')} />
        )}
        {kind === 'cron' && (
          <TextField label={t('pattern')} spellCheck={false} {...field('cron')} />
        )}
        {kind !== 'interval' && (
          <SelectField
            label={t('timeZone')}
            options={zoneOptions(repeat.timeZone)}
            value={repeat.timeZone}
            onChange={(timeZone) => onChange({ ...repeat, timeZone })}
          />
        )}
      </FieldGrid>
      <Preview repeat={repeat} />
    </>
  );
}

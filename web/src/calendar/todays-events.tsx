import { Link } from '@tanstack/react-router';
import { Rows, Section } from '../frame/page.tsx';
import { formatInstant, today } from '../i18n/format.ts';
import { useLoad } from '../live/use-load.ts';
import { loadAgenda, TOPIC } from './calendar-data.ts';
import { t } from './strings.ts';

const ROWS_SHOWN = 12;

async function loadToday() {
  // Home is in the first download, and the date library is not.
  const { addTo, forApi } = await import('./times.ts');
  const { occurrences } = await loadAgenda(
    forApi(`${today()}T00:00`),
    forApi(`${addTo(today(), { days: 1 })}T00:00`),
  );
  return occurrences.filter(({ declined }) => !declined);
}

export function TodaysEvents() {
  const occurrences = useLoad(TOPIC, loadToday).data;
  if (!occurrences?.length) return null;
  const all = (
    <Link to="/calendar" search={{ view: 'day' }} className="text-muted hover:text-ink">
      {t('agenda')}
    </Link>
  );
  return (
    <Section title={t('todaysEvents')} action={all}>
      <Rows>
        {occurrences.slice(0, ROWS_SHOWN).map(({ eventId, key, title, location, startsAt }) => (
          <Link
            key={`${eventId}/${key}`}
            to="/calendar"
            search={{ view: 'day', event: eventId, at: key ?? undefined }}
            className="row px-4 hover:bg-hover"
          >
            <span className="w-16 shrink-0 text-muted tabular-nums">
              {startsAt ? formatInstant(startsAt, { timeStyle: 'short' }) : t('allDay')}
            </span>
            <span className="flex-1 truncate font-medium">{title}</span>
            <span className="max-w-1/3 truncate text-xs text-muted">{location}</span>
          </Link>
        ))}
      </Rows>
    </Section>
  );
}

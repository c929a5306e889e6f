import { Navigate, useParams } from '@tanstack/react-router';
import { Loaded } from '../ui/states.tsx';
import { useOccurrence } from './calendar-data.ts';
import { spanOf } from './times.ts';

/** Opens an event on the day of its next occurrence. */
export function EventRedirect() {
  const { eventId } = useParams({ from: '/app/event/$eventId' });
  return (
    <Loaded result={useOccurrence(eventId)}>
      {(shown) => (
        <Navigate
          to="/calendar"
          search={{
            event: eventId,
            at: shown.key ?? undefined,
            date: spanOf(shown).start.slice(0, 10),
          }}
          replace
        />
      )}
    </Loaded>
  );
}

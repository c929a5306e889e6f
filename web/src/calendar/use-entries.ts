import { useReactiveVar } from '@apollo/client/react';
import type { EventInput } from '@fullcalendar/react';
import { useCallback, useMemo } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import {
  CalendarCardsDocument,
  type CalendarFragment,
  type OccurrenceFragment,
} from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { useViewer } from '../session/viewer.ts';
import { CARDS, CARDS_TOPIC, colors, hiddenIds, loadAgenda, TOPIC } from './calendar-data.ts';
import { addTo } from './times.ts';

/** Instants with the person's offset, so that each begins with its local day. */
export interface Range {
  from: string;
  to: string;
}

export type Entry =
  | { occurrence: OccurrenceFragment; cardId?: never }
  | { cardId: string; occurrence?: never };

export const entryId = (eventId: string, key?: string | null) => `${eventId}/${key ?? ''}`;

function useCardsDue(range: Range | null) {
  const load = useCallback(async () => {
    if (!range) return [];
    const days = { from: range.from.slice(0, 10), to: range.to.slice(0, 10) };
    return (
      await readPages(
        async (after) => (await query(CalendarCardsDocument, { ...days, after })).cards,
      )
    ).nodes;
  }, [range]);
  return useLoad(CARDS_TOPIC, load).data;
}

/** What the grid draws for a range, and what each of its ids stands for. */
export function useEntries(range: Range | null, calendars: CalendarFragment[]) {
  const agenda = useLoad(
    TOPIC,
    useCallback(async () => range && loadAgenda(range.from, range.to), [range]),
  );
  const cards = useCardsDue(range);
  const hidden = useReactiveVar(hiddenIds);
  const { canEdit } = useViewer();
  const occurrences = agenda.data?.occurrences;
  const drawn = useMemo(() => {
    const colorOf = new Map(calendars.map(({ id, color }) => [id, colors[color]]));
    const entries = new Map<string, Entry>();
    const events: EventInput[] = [];
    for (const occurrence of occurrences ?? []) {
      const { eventId, calendarId, key, title, startsAt, endsAt, startsOn, endsOn } = occurrence;
      if (hidden.includes(calendarId)) continue;
      const id = entryId(eventId, key);
      entries.set(id, { occurrence });
      events.push({
        id,
        title,
        allDay: startsOn !== null,
        start: startsAt ?? startsOn ?? undefined,
        end: endsOn ? addTo(endsOn, { days: 1 }) : (endsAt ?? undefined),
        color: colorOf.get(calendarId) ?? colors.GREY,
        editable: canEdit && colorOf.has(calendarId),
      });
    }
    for (const { id, title, dueOn } of hidden.includes(CARDS) ? [] : (cards ?? [])) {
      entries.set(id, { cardId: id });
      events.push({
        id,
        title,
        allDay: true,
        start: dueOn ?? undefined,
        color: colors.GREY,
        startEditable: canEdit,
        durationEditable: false,
      });
    }
    return { entries, events };
  }, [occurrences, cards, calendars, hidden, canEdit]);
  return { ...drawn, agenda };
}

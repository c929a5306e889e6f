import { makeVar } from '@apollo/client';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import {
  AgendaDocument,
  type CalendarColor,
  CalendarsDocument,
  OccurrenceDetailDocument,
} from '../generated/graphql.ts';
import { timeZone } from '../i18n/language.ts';
import { refresh, useLoad } from '../live/use-load.ts';
import { storedVar } from '../ui/stored-var.ts';

/** The server works out occurrences, so any change to a calendar reads this topic again. */
export const TOPIC = 'calendar';
export const CARDS_TOPIC = 'calendar-cards';

/** Stands among the calendars' ids for the cards that are due. */
export const CARDS = 'cards';
export const hiddenIds = storedVar('hiddenCalendars', (stored) => stored ?? '');

/** For the agent beside the calendar. */
export const openEvent = makeVar<{ id: string; name: string } | null>(null);

export const colors: Record<CalendarColor, string> = {
  BLUE: 'var(--color-info)',
  GREEN: 'var(--color-success)',
  AMBER: 'var(--color-warning)',
  RED: 'var(--color-danger)',
  TEAL: 'var(--color-teal)',
  GREY: 'var(--color-muted)',
};

export function refreshCalendar(changes: { entityType: string }[]): void {
  const has = (...types: string[]) => changes.some(({ entityType }) => types.includes(entityType));
  if (has('CALENDAR', 'EVENT')) refresh(TOPIC);
  if (has('CARD', 'COLUMN', 'PROJECT')) refresh(CARDS_TOPIC);
}

/** Shows a write's result without waiting for its live event. */
export async function saved<Result>(write: Promise<Result>): Promise<Result> {
  const result = await write;
  refresh(TOPIC);
  return result;
}

const loadCalendars = async () => (await query(CalendarsDocument, {})).calendars;
export const useCalendars = () => useLoad(TOPIC, loadCalendars);

export const loadAgenda = async (from: string, to: string) =>
  (await query(AgendaDocument, { from, to, timeZone: timeZone() })).agenda;

export function useOccurrence(eventId: string, key?: string) {
  const load = useCallback(
    async () => (await query(OccurrenceDetailDocument, { eventId, key })).occurrence,
    [eventId, key],
  );
  return useLoad(TOPIC, load);
}

import type { CalendarEvent } from '#libs/contracts';

export type { Calendar, OccurrenceDetail } from '#libs/contracts';
export type Event = CalendarEvent;
export type Attendee = CalendarEvent['attendees'][number];

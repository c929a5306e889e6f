import { getCalendars, getEvents, listCalendarFeeds } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const calendars = loaderById(getCalendars, 'calendar');
export const events = loaderById(getEvents, 'event');
export const feeds = loaderById(listCalendarFeeds, 'subscription link');

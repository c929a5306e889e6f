import {
  createCalendarFeed,
  createEvent,
  deleteEvents,
  findFreeSlots,
  getOccurrence,
  listCalendars,
  listOccurrences,
  readAgenda,
  replyToEvent,
  revokeCalendarFeed,
  saveCalendar,
  updateEvent,
} from '#libs/contracts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';
import { calendars, events, feeds } from './loaders.ts';

export const calendarResolvers: Resolvers = {
  Query: {
    calendars: (_, __, ctx) => ctx.call(listCalendars, {}),
    calendar: (_, { id }, ctx) => calendars.get(ctx, id),
    event: (_, { id }, ctx) => events.get(ctx, id),
    occurrence: (_, args, ctx) => ctx.call(getOccurrence, args),
    occurrences: (_, args, ctx) => ctx.call(listOccurrences, args),
    agenda: (_, args, ctx) => ctx.call(readAgenda, args),
    freeSlots: async (_, { input }, ctx) => (await ctx.call(findFreeSlots, input)).slots,
  },
  Mutation: {
    createCalendar: (_, { input }, ctx) => ctx.call(saveCalendar, input),
    updateCalendar: (_, { input }, ctx) => ctx.call(saveCalendar, input),
    createEvent: (_, { input }, ctx) => ctx.call(createEvent, input),
    updateEvent: (_, { input }, ctx) => ctx.call(updateEvent, input),
    deleteEvent: async (_, { input }, ctx) => {
      await ctx.call(deleteEvents, { events: [input] });
      return input.id;
    },
    replyToEvent: (_, { input }, ctx) => ctx.call(replyToEvent, input),
    createCalendarFeed: async (_, args, ctx) => ({
      path: `/feeds/${(await ctx.call(createCalendarFeed, args)).token}.ics`,
    }),
    revokeCalendarFeed: (_, args, ctx) => ctx.call(revokeCalendarFeed, args),
  },
  Calendar: {
    owner: ({ ownerId }, _, ctx) => users.get(ctx, ownerId),
    hasFeed: async ({ id }, _, ctx) => (await feeds.find(ctx, id)) !== null,
  },
  Event: {
    calendar: ({ calendarId }, _, ctx) => calendars.find(ctx, calendarId),
    organiser: ({ organiserId }, _, ctx) => users.get(ctx, organiserId),
  },
  Attendee: { user: ({ userId }, _, ctx) => users.get(ctx, userId) },
  Change: {
    calendar: (change, _, ctx) => calendars.find(ctx, idIf('CALENDAR', change)),
    event: (change, _, ctx) => events.find(ctx, idIf('EVENT', change)),
  },
};

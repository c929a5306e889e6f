import { z } from 'zod';
import { byId, byIds, id, line } from '../fields.ts';
import { anonymousOperation, operation } from '../operation.ts';
import { visibility } from './projects.ts';

export const calendarColor = z.enum(['BLUE', 'GREEN', 'AMBER', 'RED', 'TEAL', 'GREY']);

export const calendar = z.object({
  id,
  name: z.string(),
  color: calendarColor,
  visibility,
  ownerId: id,
  version: z.int(),
});
export type Calendar = z.infer<typeof calendar>;

export const getCalendars = operation({
  subject: 'workspace.calendar.get',
  input: byIds,
  output: z.array(calendar),
});

/** The team's and the caller's own, oldest first. */
export const listCalendars = operation({
  subject: 'workspace.calendar.list',
  input: z.object({}),
  output: z.array(calendar),
});

/** Only its owner changes a calendar, or for one of the team's, an admin too. */
export const saveCalendar = operation({
  subject: 'workspace.calendar.save',
  input: z.object({
    id: id.nullish(),
    name: line(200).nullish(),
    visibility: visibility.nullish(),
    color: calendarColor.nullish(),
  }),
  output: calendar,
  tool: {
    name: 'calendar_save',
    description: 'Make a calendar, or with `id` change one.',
    effect: 'WRITE',
    result: (saved) => ({ id: saved.id, name: saved.name, visibility: saved.visibility }),
  },
});

export const previewCalendarDeletion = operation({
  subject: 'workspace.calendar.preview-delete',
  input: byId,
  output: z.object({ description: z.string() }),
});

export const deleteCalendar = operation({
  subject: 'workspace.calendar.delete',
  input: byId,
  output: calendar,
  tool: {
    name: 'calendar_delete',
    description: 'Move a calendar and its events to the trash, once approved.',
    effect: 'DESTRUCTIVE',
    preview: previewCalendarDeletion,
    result: (deleted) => ({ id: deleted.id, name: deleted.name }),
  },
});

const calendarFile = z.object({ name: z.string(), text: z.string() });

export const exportCalendar = operation({
  subject: 'workspace.calendar.export',
  input: byId,
  output: calendarFile,
  timeoutMs: 60_000,
});

/** Replaces the caller's subscription link to a calendar. The token is given only here. */
export const createCalendarFeed = operation({
  subject: 'workspace.calendar-feed.create',
  input: z.object({ calendarId: id }),
  output: z.object({ token: z.string() }),
});

export const revokeCalendarFeed = operation({
  subject: 'workspace.calendar-feed.revoke',
  input: z.object({ calendarId: id }),
  output: calendar,
});

/** Those of the calendars that the caller has a subscription link to. */
export const listCalendarFeeds = operation({
  subject: 'workspace.calendar-feed.list',
  input: byIds,
  output: z.array(byId),
});

/** NOT_FOUND once it is revoked, or its maker may no longer see the calendar. */
export const readCalendarFeed = anonymousOperation({
  subject: 'workspace.calendar-feed.read',
  input: z.object({ token: z.string().max(200) }),
  output: calendarFile,
  timeoutMs: 60_000,
});

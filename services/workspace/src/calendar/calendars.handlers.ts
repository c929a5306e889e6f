import { Controller } from '@nestjs/common';
import {
  type Call,
  createCalendarFeed,
  deleteCalendar,
  exportCalendar,
  getCalendars,
  listCalendarFeeds,
  listCalendars,
  previewCalendarDeletion,
  readCalendarFeed,
  revokeCalendarFeed,
  saveCalendar,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { CalendarsService } from './calendars.service.ts';

@Controller()
export class CalendarsHandlers {
  constructor(private readonly calendars: CalendarsService) {}

  @Handle(getCalendars)
  getCalendars({ actor, input }: Call<typeof getCalendars>) {
    return this.calendars.find(actor, input.ids);
  }

  @Handle(listCalendars)
  listCalendars({ actor }: Call<typeof listCalendars>) {
    return this.calendars.find(actor);
  }

  @Handle(saveCalendar)
  saveCalendar(call: Call<typeof saveCalendar>) {
    return this.calendars.save(call);
  }

  @Handle(previewCalendarDeletion)
  previewCalendarDeletion(call: Call<typeof previewCalendarDeletion>) {
    return this.calendars.previewDeletion(call);
  }

  @Handle(deleteCalendar)
  deleteCalendar(call: Call<typeof deleteCalendar>) {
    return this.calendars.delete(call);
  }

  @Handle(exportCalendar)
  exportCalendar({ actor, input }: Call<typeof exportCalendar>) {
    return this.calendars.export(actor, input.id);
  }

  @Handle(createCalendarFeed)
  createCalendarFeed({ actor, input }: Call<typeof createCalendarFeed>) {
    return this.calendars.createFeed(actor, input.calendarId);
  }

  @Handle(revokeCalendarFeed)
  revokeCalendarFeed({ actor, input }: Call<typeof revokeCalendarFeed>) {
    return this.calendars.revokeFeed(actor, input.calendarId);
  }

  @Handle(listCalendarFeeds)
  listCalendarFeeds({ actor, input }: Call<typeof listCalendarFeeds>) {
    return this.calendars.feeds(actor, input.ids);
  }

  @Handle(readCalendarFeed)
  readCalendarFeed({ input }: Call<typeof readCalendarFeed>) {
    return this.calendars.readFeed(input.token);
  }
}

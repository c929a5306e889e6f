import { Controller } from '@nestjs/common';
import {
  type Call,
  createEvent,
  deleteEvents,
  findFreeSlots,
  getEvents,
  getOccurrence,
  listOccurrences,
  readAgenda,
  readCalendar,
  replyToEvent,
  saveEvents,
  updateEvent,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { AgendaService } from './agenda.service.ts';
import { EventsService } from './events.service.ts';

@Controller()
export class EventsHandlers {
  constructor(
    private readonly agenda: AgendaService,
    private readonly events: EventsService,
  ) {}

  @Handle(getEvents)
  getEvents({ actor, input }: Call<typeof getEvents>) {
    return this.agenda.events(actor, input.ids);
  }

  @Handle(getOccurrence)
  getOccurrence(call: Call<typeof getOccurrence>) {
    return this.agenda.occurrence(call);
  }

  @Handle(listOccurrences)
  listOccurrences(call: Call<typeof listOccurrences>) {
    return this.agenda.occurrences(call);
  }

  @Handle(readAgenda)
  readAgenda(call: Call<typeof readAgenda>) {
    return this.agenda.agenda(call);
  }

  @Handle(readCalendar)
  readCalendar(call: Call<typeof readCalendar>) {
    return this.agenda.read(call);
  }

  @Handle(findFreeSlots)
  findFreeSlots(call: Call<typeof findFreeSlots>) {
    return this.agenda.freeSlots(call);
  }

  @Handle(createEvent)
  createEvent(call: Call<typeof createEvent>) {
    return this.events.create(call);
  }

  @Handle(updateEvent)
  updateEvent(call: Call<typeof updateEvent>) {
    return this.events.update(call);
  }

  @Handle(replyToEvent)
  replyToEvent(call: Call<typeof replyToEvent>) {
    return this.events.reply(call);
  }

  @Handle(deleteEvents)
  deleteEvents(call: Call<typeof deleteEvents>) {
    return this.events.delete(call);
  }

  @Handle(saveEvents)
  saveEvents(call: Call<typeof saveEvents>) {
    return this.events.save(call);
  }
}

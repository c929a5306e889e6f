import { Controller } from '@nestjs/common';
import {
  type Call,
  getNotifications,
  listChangesSince,
  listInbox,
  noteVisit,
  updateInbox,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { InboxService } from './inbox.service.ts';
import { VisitsService } from './visits.service.ts';

@Controller()
export class InboxHandlers {
  constructor(
    private readonly inbox: InboxService,
    private readonly visits: VisitsService,
  ) {}

  @Handle(listInbox)
  list(call: Call<typeof listInbox>) {
    return this.inbox.list(call);
  }

  @Handle(getNotifications)
  get({ actor, input }: Call<typeof getNotifications>) {
    return this.inbox.get(actor, input.ids);
  }

  @Handle(updateInbox)
  update(call: Call<typeof updateInbox>) {
    return this.inbox.update(call);
  }

  @Handle(noteVisit)
  noteVisit({ actor }: Call<typeof noteVisit>) {
    return this.visits.note(actor);
  }

  @Handle(listChangesSince)
  changesSince({ actor, input }: Call<typeof listChangesSince>) {
    return this.visits.changesSince(actor, input.since);
  }
}

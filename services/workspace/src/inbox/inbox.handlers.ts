import { Controller } from '@nestjs/common';
import { type Call, listInbox, updateInbox } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { InboxService } from './inbox.service.ts';

@Controller()
export class InboxHandlers {
  constructor(private readonly inbox: InboxService) {}

  @Handle(listInbox)
  list(call: Call<typeof listInbox>) {
    return this.inbox.list(call);
  }

  @Handle(updateInbox)
  update(call: Call<typeof updateInbox>) {
    return this.inbox.update(call);
  }
}

import { Controller } from '@nestjs/common';
import {
  type Call,
  findDeliveries,
  listDeliveries,
  noticePosted,
  sendTestMessage,
} from '#libs/contracts';
import { Consume, Handle } from '#libs/runtime';
import { DeliveriesService } from './deliveries.service.ts';
import { type Notice, Notices } from './notices.ts';

@Controller()
export class OutboxHandlers {
  constructor(
    private readonly deliveries: DeliveriesService,
    private readonly notices: Notices,
  ) {}

  @Handle(listDeliveries)
  list(call: Call<typeof listDeliveries>) {
    return this.deliveries.list(call);
  }

  @Handle(findDeliveries)
  find({ actor, input }: Call<typeof findDeliveries>) {
    return this.deliveries.find(actor, input.aboutIds);
  }

  @Handle(sendTestMessage)
  test({ actor, input }: Call<typeof sendTestMessage>) {
    return this.deliveries.test(actor, input.id);
  }

  @Consume(noticePosted, { name: 'notices' })
  notice(notice: Notice) {
    return this.notices.forward(notice);
  }
}

import { Controller } from '@nestjs/common';
import {
  type Call,
  beginChannelSignIn,
  checkChannelSignIn,
  createChannel,
  deleteChannel,
  listChannelGroups,
  listChannels,
  receiveWebhook,
  updateChannel,
  updateChannelGroup,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Webhooks } from '../bots/webhooks.ts';
import { ChannelsService } from './channels.service.ts';
import { GroupsService } from './groups.service.ts';
import { SignInsService } from './sign-ins.service.ts';

@Controller()
export class ChannelsHandlers {
  constructor(
    private readonly webhooks: Webhooks,
    private readonly channels: ChannelsService,
    private readonly groups: GroupsService,
    private readonly signIns: SignInsService,
  ) {}

  @Handle(listChannels)
  list({ actor }: Call<typeof listChannels>) {
    return this.channels.list(actor);
  }

  @Handle(createChannel)
  create(call: Call<typeof createChannel>) {
    return this.channels.create(call);
  }

  @Handle(updateChannel)
  update(call: Call<typeof updateChannel>) {
    return this.channels.update(call);
  }

  @Handle(deleteChannel)
  delete({ actor, input }: Call<typeof deleteChannel>) {
    return this.channels.delete(actor, input.id);
  }

  @Handle(beginChannelSignIn)
  beginSignIn(call: Call<typeof beginChannelSignIn>) {
    return this.signIns.begin(call);
  }

  @Handle(checkChannelSignIn)
  checkSignIn(call: Call<typeof checkChannelSignIn>) {
    return this.signIns.check(call);
  }

  @Handle(listChannelGroups)
  listGroups({ actor, input }: Call<typeof listChannelGroups>) {
    return this.groups.list(actor, input.channelIds);
  }

  @Handle(updateChannelGroup)
  updateGroup(call: Call<typeof updateChannelGroup>) {
    return this.groups.update(call);
  }

  @Handle(receiveWebhook)
  receiveWebhook({ input }: Call<typeof receiveWebhook>) {
    return this.webhooks.receive(input);
  }
}

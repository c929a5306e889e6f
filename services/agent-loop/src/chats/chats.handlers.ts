import { Controller } from '@nestjs/common';
import {
  type Call,
  getChats,
  resetChat,
  sendChatMessage,
  setChatAgent,
  setGroupProjects,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ChatSender } from './chat-sender.ts';
import { ChatsService } from './chats.service.ts';

@Controller()
export class ChatsHandlers {
  constructor(
    private readonly chats: ChatsService,
    private readonly sender: ChatSender,
  ) {}

  @Handle(getChats)
  get({ actor, input }: Call<typeof getChats>) {
    return this.chats.get(actor, input.ids);
  }

  @Handle(sendChatMessage)
  send(call: Call<typeof sendChatMessage>) {
    return this.sender.send(call);
  }

  @Handle(resetChat)
  reset({ actor, input }: Call<typeof resetChat>) {
    return this.chats.reset(actor, input.chatId);
  }

  @Handle(setChatAgent)
  setAgent(call: Call<typeof setChatAgent>) {
    return this.chats.setAgent(call);
  }

  @Handle(setGroupProjects)
  setProjects(call: Call<typeof setGroupProjects>) {
    return this.chats.setProjects(call);
  }
}

import { Controller } from '@nestjs/common';
import {
  type Call,
  chargeSearch,
  checkMessages,
  countUnpublished,
  getMessages,
  listSearchable,
  readConversationTexts,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BudgetsService } from '../budgets/budgets.service.ts';
import { MessagesService } from '../conversations/messages.service.ts';
import { ConversationFeed } from './conversation-feed.ts';
import { ConversationTexts } from './conversation-texts.ts';

@Controller()
export class SearchHandlers {
  constructor(
    private readonly texts: ConversationTexts,
    private readonly feed: ConversationFeed,
    private readonly messages: MessagesService,
    private readonly budgets: BudgetsService,
  ) {}

  @Handle(chargeSearch)
  charge({ input }: Call<typeof chargeSearch>) {
    return this.budgets.chargeTeam(input);
  }

  @Handle(readConversationTexts)
  read({ input }: Call<typeof readConversationTexts>) {
    return this.texts.read(input);
  }

  @Handle(listSearchable('agent-loop'))
  list({ input }: Call<ReturnType<typeof listSearchable>>) {
    return this.texts.list(input.teamId, input.afterId);
  }

  @Handle(countUnpublished('agent-loop'))
  countUnpublished({ input }: Call<ReturnType<typeof countUnpublished>>) {
    return this.feed.countUnpublished(input.teamId);
  }

  @Handle(checkMessages)
  check(call: Call<typeof checkMessages>) {
    return this.texts.check(call);
  }

  @Handle(getMessages)
  get({ actor, input }: Call<typeof getMessages>) {
    return this.messages.get(actor, input.ids);
  }
}

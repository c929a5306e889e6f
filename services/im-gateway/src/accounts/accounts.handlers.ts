import { Controller } from '@nestjs/common';
import {
  type Call,
  chooseReminderAccount,
  createLinkCode,
  listLinkedAccounts,
  unlinkAccount,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { AccountsService } from './accounts.service.ts';
import { LinkCodes } from './link-codes.ts';

@Controller()
export class AccountsHandlers {
  constructor(
    private readonly accounts: AccountsService,
    private readonly codes: LinkCodes,
  ) {}

  @Handle(createLinkCode)
  createCode({ actor }: Call<typeof createLinkCode>) {
    return this.codes.create(actor);
  }

  @Handle(listLinkedAccounts)
  list({ actor, input }: Call<typeof listLinkedAccounts>) {
    return this.accounts.list(actor, input.channelIds);
  }

  @Handle(unlinkAccount)
  unlink({ actor, input }: Call<typeof unlinkAccount>) {
    return this.accounts.unlink(actor, input.id);
  }

  @Handle(chooseReminderAccount)
  choose({ actor, input }: Call<typeof chooseReminderAccount>) {
    return this.accounts.choose(actor, input.id ?? null);
  }
}

import { Injectable } from '@nestjs/common';
import { type Call, notFound, type receiveWebhook } from '#libs/contracts';
import { Chores } from '#libs/runtime';
import type { WebhookResponse } from '../adapters/adapter.ts';
import { Db } from '../db.ts';
import { BotMaker } from './bot-maker.ts';
import type { Bot } from './bot.ts';

/** Any replica takes a webhook, whoever holds the bot. */
@Injectable()
export class Webhooks {
  /** Kept, since a connection may have an access token of its own. */
  private readonly bots = new Map<string, Bot>();

  constructor(
    private readonly db: Db,
    private readonly maker: BotMaker,
    private readonly chores: Chores,
  ) {}

  async receive(input: Call<typeof receiveWebhook>['input']): Promise<WebhookResponse> {
    const { id, headers, body } = input;
    const channel = await this.db.channel.findFirst({ where: { id, enabled: true } });
    if (channel?.revision !== this.bots.get(id)?.channel.revision) this.bots.delete(id);
    const bot =
      channel && (this.bots.get(id) ?? (await this.maker.make(channel, this.chores.signal)));
    if (!bot?.connection.webhook) throw notFound('webhook');
    this.bots.set(id, bot);
    return bot.connection.webhook({ headers, body: Buffer.from(body, 'base64') });
  }
}

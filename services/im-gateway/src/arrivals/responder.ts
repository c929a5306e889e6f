import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError, clip, hasCode, storable } from '#libs/contracts';
import { AccountsService } from '../accounts/accounts.service.ts';
import { People } from '../accounts/people.ts';
import type { Bot } from '../bots/bot.ts';
import { Db } from '../db.ts';
import type { Arrival, Chat } from '../generated/client.ts';
import { Outbox, textsFor } from '../outbox/outbox.ts';
import { Followers } from '../runs/followers.ts';
import { Signals } from '../signals.ts';
import { readJson } from '../stored-json.ts';
import { inBoth, languageOf, literal } from '../words/words.ts';
import { Choices } from './choices.ts';
import { Commands } from './commands.ts';
import { Linking } from './linking.ts';
import { Messages } from './messages.ts';
import { parseCommand, withCommandsOf } from './parse-command.ts';
import { type LinkedTurn, type Outcome, type StoredEvent, storedEvent, type Turn } from './turn.ts';

/** Tries come two seconds apart. One that meets a service that is down takes ten more. */
const MAX_FAILURES = 5;
const MAX_FAILURES_WHILE_DOWN = 10_000;

/** Deals with each chat's arrivals in order. One is done only once all that it causes is stored. */
@Injectable()
export class Responder {
  constructor(
    private readonly db: Db,
    private readonly accounts: AccountsService,
    private readonly people: People,
    private readonly linking: Linking,
    private readonly commands: Commands,
    private readonly choices: Choices,
    private readonly messages: Messages,
    private readonly outbox: Outbox,
    private readonly followers: Followers,
    private readonly signals: Signals,
  ) {}

  async drain(bot: Bot, chatId: string): Promise<void> {
    while (!bot.signal.aborted) {
      const [chat, arrival] = await Promise.all([
        this.db.chat.findUnique({ where: { id: chatId } }),
        this.db.arrival.findFirst({
          where: { chatId, event: { not: null } },
          orderBy: { seq: 'asc' },
        }),
      ]);
      if (!chat || !arrival) return;
      const turn = this.begin(bot, await this.named(bot, chat), arrival);
      const outcome = await this.respond(turn).catch((error: unknown) => this.giveUp(turn, error));
      await this.finish(turn, outcome);
    }
  }

  /** Some platforms' events do not name their group. */
  private async named(bot: Bot, chat: Chat): Promise<Chat> {
    if (!chat.isGroup || chat.name) return chat;
    const name = await bot.optional(() => bot.connection.readGroupName?.(chat.platformId));
    if (!name) return chat;
    return this.db.chat.update({
      where: { id: chat.id },
      data: { name: storable(clip(name, 200)) },
    });
  }

  private begin(bot: Bot, chat: Chat, arrival: Arrival): Turn {
    const progress = readJson(z.record(z.string(), z.unknown()), arrival.progress) ?? {};
    const once: Turn['once'] = async (name, schema, find) => {
      if (!(name in progress)) {
        progress[name] = await find();
        const data = { progress: JSON.stringify(progress) };
        await this.db.arrival.update({ where: { id: arrival.id }, data });
      }
      return schema.parse(progress[name]);
    };
    return { bot, chat, arrival, once };
  }

  private async respond(turn: Turn): Promise<Outcome> {
    const { bot, chat, arrival } = turn;
    const event = readJson(storedEvent, arrival.event);
    if (!event) return {};
    const text = event.type === 'message' ? event.text : '';
    const command = parseCommand(text);
    if (command?.name === 'link') return this.linking.link(turn, event.sender, command.argument);

    const { channel } = bot;
    const account = await this.accounts.find(channel.id, event.sender.id);
    const language = (!command && languageOf(text)) || account?.language || undefined;
    const person = account && (await this.people.find(channel, { ...account, language }));
    if (account && !person) await this.accounts.remove(channel.teamId, account);
    if (!account || !person) return this.linking.explain(turn, event.sender);

    const outcome = await this.act({ ...turn, person }, event).catch((error: unknown) => {
      if (!(error instanceof AppError) || error.code === 'UNAVAILABLE') throw error;
      return { say: person.words.refused(literal(error.message)) };
    });
    await Promise.all([
      this.accounts.update(channel.teamId, account, chat, language),
      this.outbox.release(channel, chat.id),
    ]);
    return { ...outcome, person };
  }

  private async act(turn: LinkedTurn, event: StoredEvent): Promise<Outcome> {
    if (event.type === 'click') return this.choices.click(turn, event.value);
    const command = parseCommand(event.text);
    if (command) return { say: await this.commands.run(turn, command) };
    const chosen = event.media.length === 0 ? await this.choices.reply(turn, event.text) : null;
    return chosen ?? this.messages.send(turn, event);
  }

  /** Throws while another try is due. Without an end, one bad message would block its chat. */
  private async giveUp({ bot, arrival }: Turn, error: unknown): Promise<Outcome> {
    bot.signal.throwIfAborted();
    const limit = hasCode(error, 'UNAVAILABLE') ? MAX_FAILURES_WHILE_DOWN : MAX_FAILURES;
    if (arrival.failures >= limit) return { say: inBoth((words) => words.broken) };
    const data = { failures: { increment: 1 } };
    await this.db.arrival.update({ where: { id: arrival.id }, data });
    throw error;
  }

  private async finish({ bot, chat, arrival }: Turn, { say, run, person }: Outcome) {
    const { id: arrivalId, chatId } = arrival;
    const userId = person?.actor.userId ?? null;
    const contents = say ? textsFor(bot.adapter, withCommandsOf(bot.adapter, say)) : [];
    await this.db.$transaction(async (tx) => {
      await tx.arrival.update({ where: { id: arrivalId }, data: { event: null, progress: null } });
      const envelope = { name: arrivalId, kind: 'REPLY', chatId, userId, arrivalId } as const;
      await this.outbox.add(tx, envelope, contents);
      if (run && person) await this.followers.add(tx, arrival, run, person);
    });
    if (run && person) this.followers.start(bot, chat, run, person);
    if (say) this.signals.wake(bot.channel.id, 'outbox', chatId);
    if (chat.isGroup) this.signals.changed(bot.channel.teamId);
  }
}

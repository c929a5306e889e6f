import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { BlobStore } from '#libs/blobs';
import { getFiles } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { People } from '../accounts/people.ts';
import { type Outgoing, PlatformError } from '../adapters/adapter.ts';
import type { Bot } from '../bots/bot.ts';
import { Db } from '../db.ts';
import type { Chat, Delivery, Prisma } from '../generated/client.ts';
import { Signals } from '../signals.ts';
import { readJson } from '../stored-json.ts';
import { content, type Content } from './outbox.ts';
import { ReplyWindows, type Slot, targetOf } from './reply-windows.ts';

/** About six minutes of trying. After that a message is held, so that it blocks no other. */
const MAX_ATTEMPTS = 12;
const LONGEST_WAIT_MS = 60_000;

type Update = Prisma.DeliveryUpdateManyMutationInput;
type Attempt = { bot: Bot; chat: Chat; delivery: Delivery; what: Content; startedAt: Date };

const SENT = { state: 'SENT', content: null, error: null };
const NO_SLOT = { replyId: null, replySequence: null };

/** Sends each chat's outbox in order. A message counts as sent only once the platform says so. */
@Injectable()
export class Courier {
  /** By delivery: each ends a streamed answer with its text, in place of a new message. */
  readonly endings = new Map<string, (text: string) => Promise<void>>();

  constructor(
    private readonly db: Db,
    private readonly windows: ReplyWindows,
    private readonly people: People,
    private readonly blobs: BlobStore,
    private readonly signals: Signals,
    private readonly bus: Bus,
  ) {}

  async drain(bot: Bot, chatId: string): Promise<void> {
    while (!bot.signal.aborted) {
      const [chat, delivery] = await Promise.all([
        this.db.chat.findUnique({ where: { id: chatId } }),
        this.next(chatId),
      ]);
      const what = delivery && readJson(content, delivery.content);
      if (!chat || !delivery || !what) return;
      const waitMs = (delivery.dueAt?.getTime() ?? 0) - Date.now();
      if (waitMs > 0) {
        await bot.pause(waitMs);
        continue;
      }
      const data = await this.attempt({ bot, chat, delivery, what, startedAt: new Date() });
      if (!data) return;
      await this.db.delivery.updateMany({ where: { id: delivery.id, state: 'QUEUED' }, data });
      this.signals.changed(bot.channel.teamId);
    }
  }

  next(chatId: string): Promise<Delivery | null> {
    const where = { chatId, content: { not: null }, state: 'QUEUED' };
    return this.db.delivery.findFirst({ where, orderBy: { seq: 'asc' } });
  }

  /** Null if the message is no longer this replica's to send. */
  private async attempt(attempt: Attempt): Promise<Update | null> {
    const { bot, chat, delivery } = attempt;
    if (await this.endStream(attempt)) return { ...SENT, sentAt: new Date() };

    return bot.inTurn(chat, async () => {
      const claim = await this.windows.claim(bot, chat, delivery);
      if (!claim) return null;
      const { slot } = claim;
      try {
        await bot.connection.send(targetOf(chat, delivery.id, slot), await this.load(attempt));
        return SENT;
      } catch (error) {
        if (bot.signal.aborted) return null;
        const next = await this.afterRefusal(attempt, slot, error);
        return { error: bot.describe(error), sentAt: null, ...next };
      }
    });
  }

  private async endStream({ bot, delivery, what }: Attempt): Promise<boolean> {
    const end = this.endings.get(delivery.id);
    if (!end) return false;
    this.endings.delete(delivery.id);
    try {
      await end(what.text);
      return true;
    } catch (error) {
      bot.noteError(error);
      return false;
    }
  }

  /** A file that its person can no longer read goes as its link. */
  private async load({ bot, delivery: { userId }, what }: Attempt): Promise<Outgoing> {
    if (!what.file || !userId) return { text: what.text, buttons: what.buttons };
    const actor = (await this.people.find(bot.channel, { userId }))?.actor;
    const [file] = actor ? await this.bus.call(getFiles, { ids: [what.file.id] }, { actor }) : [];
    if (!file) return { text: what.text };
    const bytes = await buffer(this.blobs.read(file.blobKey));
    return { media: { kind: what.file.kind, name: file.name, mediaType: file.mediaType, bytes } };
  }

  private async afterRefusal(attempt: Attempt, slot: Slot | null, error: unknown): Promise<Update> {
    const { bot, delivery, what } = attempt;
    const refusal = error instanceof PlatformError ? error : undefined;
    if (refusal?.kind === 'stale-reply' && slot) {
      await this.windows.close(slot);
      return NO_SLOT;
    }
    if (refusal?.kind === 'held' || refusal?.kind === 'stale-reply') return this.hold(attempt);
    bot.noteError(error);
    if (refusal?.kind === 'refused') {
      const canBePlainer = what.file ?? what.buttons;
      if (canBePlainer) return { content: JSON.stringify({ text: what.text }) };
      return { state: 'FAILED', content: null };
    }
    if (delivery.attempts >= MAX_ATTEMPTS) return { state: 'HELD', ...NO_SLOT };
    const waitMs = refusal?.retryAfterMs ?? Math.min(250 * 2 ** delivery.attempts, LONGEST_WAIT_MS);
    return { attempts: { increment: 1 }, dueAt: new Date(Date.now() + waitMs) };
  }

  /** It is tried again at once if the person wrote while it was being refused. */
  private async hold({ chat, delivery, startedAt }: Attempt): Promise<Update> {
    const where = { chatId: chat.id, receivedAt: { gt: startedAt } };
    const wrote = delivery.attempts < MAX_ATTEMPTS && (await this.db.arrival.count({ where })) > 0;
    return { ...NO_SLOT, state: wrote ? 'QUEUED' : 'HELD', attempts: { increment: 1 } };
  }
}

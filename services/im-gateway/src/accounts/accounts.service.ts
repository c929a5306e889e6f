import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  clip,
  hasRole,
  type LinkedAccount,
  notFound,
  storable,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import type { Sender } from '../adapters/adapter.ts';
import { Db } from '../db.ts';
import type { Account, Channel, Chat } from '../generated/client.ts';
import { Signals } from '../signals.ts';

/** Chat accounts that are tied to people. */
@Injectable()
export class AccountsService {
  constructor(
    private readonly db: Db,
    private readonly signals: Signals,
  ) {}

  async list(actor: Actor, channelIds?: string[]): Promise<LinkedAccount[]> {
    const rows = await this.db.account.findMany({
      where: {
        channel: { teamId: actor.teamId, id: channelIds && { in: channelIds } },
        userId: channelIds && hasRole(actor, 'ADMIN') ? undefined : actor.userId,
      },
      orderBy: { id: 'asc' },
    });
    return rows.map((row) => ({
      ...row,
      hasDirectChat: row.directChatId !== null,
      createdAt: row.createdAt.toISOString(),
    }));
  }

  async unlink(actor: Actor, id: string): Promise<null> {
    const { teamId } = actor;
    const userId = hasRole(actor, 'ADMIN') ? undefined : actor.userId;
    const account = await this.db.account.findFirst({ where: { id, userId, channel: { teamId } } });
    if (!account) throw notFound('account');
    await this.remove(teamId, account);
    return null;
  }

  async choose(actor: Actor, id: string | null): Promise<LinkedAccount[]> {
    const own = { userId: actor.userId, channel: { teamId: actor.teamId } };
    const chosen = id && (await this.db.account.findFirst({ where: { id, ...own } }));
    if (id && !chosen) throw notFound('account');
    if (chosen && !chosen.directChatId) {
      throw new AppError('INVALID', 'Write to the bot directly once, so that it can write to you.');
    }
    await this.db.$executeRaw`
      UPDATE im_gateway.accounts SET gets_reminders = id IS NOT DISTINCT FROM ${id}::uuid
      WHERE user_id = ${actor.userId}::uuid
        AND channel_id IN (SELECT id FROM im_gateway.channels WHERE team_id = ${actor.teamId}::uuid)`;
    this.signals.changed(actor.teamId);
    return this.list(actor);
  }

  find(channelId: string, senderId: string): Promise<Account | null> {
    return this.db.account.findUnique({ where: { channelId_senderId: { channelId, senderId } } });
  }

  /** Safe to repeat. It takes the account from anyone who had it. */
  async link(channel: Channel, chat: Chat, sender: Sender, userId: string): Promise<void> {
    const before = await this.find(channel.id, sender.id);
    if (before && before.userId !== userId) await this.remove(channel.teamId, before);
    const name = sender.name && storable(clip(sender.name, 200));
    const data = { id: newId(), channelId: channel.id, senderId: sender.id, userId, name };
    const account = before?.userId === userId ? before : await this.db.account.create({ data });
    await this.update(channel.teamId, account, chat);
    this.signals.changed(channel.teamId);
  }

  /** Keeps what a message shows of its sender. A person's first direct chat gets their reminders. */
  async update(teamId: string, account: Account, chat: Chat, language?: string): Promise<void> {
    const where = { id: account.id };
    if (language && language !== account.language) {
      await this.db.account.updateMany({ where, data: { language } });
    }
    if (chat.isGroup || account.directChatId === chat.id) return;
    const others = await this.db.account.count({
      where: { userId: account.userId, channel: { teamId }, directChatId: { not: null } },
    });
    const data = { directChatId: chat.id, getsReminders: account.getsReminders || others === 0 };
    await this.db.account.updateMany({ where, data });
    this.signals.changed(teamId);
  }

  /** Nothing more of the person's reaches the account's direct chat. */
  async remove(teamId: string, { id, userId, directChatId: chatId }: Account): Promise<void> {
    await this.db.$transaction(async (tx) => {
      await tx.account.deleteMany({ where: { id } });
      if (!chatId) return;
      await tx.follow.updateMany({
        where: { chatId, userId, active: true },
        data: { active: false },
      });
      await tx.delivery.updateMany({
        where: { chatId, userId, content: { not: null } },
        data: { state: 'FAILED', content: null, error: 'The account was unlinked.' },
      });
    });
    this.signals.changed(teamId);
  }
}

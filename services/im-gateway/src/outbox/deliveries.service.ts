import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  AppError,
  type Call,
  delivery,
  type Delivery,
  hasRole,
  type listDeliveries,
  readCursor,
  toPage,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { People } from '../accounts/people.ts';
import { adapterFor } from '../channels/channel-settings.ts';
import { ChannelsService } from '../channels/channels.service.ts';
import { Db } from '../db.ts';
import type { Delivery as Row } from '../generated/client.ts';
import { deliveryId, Outbox, textsFor } from './outbox.ts';

const WORST_FIRST = ['FAILED', 'HELD', 'QUEUED', 'SENT'];
const include = { chat: { select: { channelId: true } } };

function toDelivery(row: Row & { chat: { channelId: string } }): Delivery {
  const times = {
    createdAt: row.createdAt.toISOString(),
    sentAt: row.state === 'SENT' ? (row.sentAt?.toISOString() ?? null) : null,
  };
  return delivery.parse({ ...row, ...row.chat, ...times });
}

/** What people see of the outbox. */
@Injectable()
export class DeliveriesService {
  constructor(
    private readonly db: Db,
    private readonly channels: ChannelsService,
    private readonly people: People,
    private readonly outbox: Outbox,
  ) {}

  async list({ actor, input }: Call<typeof listDeliveries>) {
    const { channelId, states, first } = input;
    const where = {
      chat: { channelId, channel: { teamId: actor.teamId } },
      userId: hasRole(actor, 'ADMIN') ? undefined : actor.userId,
      state: states ? { in: states } : undefined,
    };
    const [rows, totalCount] = await Promise.all([
      this.db.delivery.findMany({
        where: { ...where, seq: { lt: readCursor(input.after, z.int()) ?? undefined } },
        include,
        orderBy: { seq: 'desc' },
        take: first + 1,
      }),
      this.db.delivery.count({ where }),
    ]);
    const { nodes, pageInfo } = toPage(rows, first, ({ seq }) => Number(seq));
    return { nodes: nodes.map(toDelivery), pageInfo, totalCount };
  }

  async find({ teamId, userId }: Actor, aboutIds: string[]): Promise<Delivery[]> {
    const rows = await this.db.delivery.findMany({
      where: { aboutId: { in: aboutIds }, userId, chat: { channel: { teamId } } },
      include,
    });
    rows.sort((a, b) => WORST_FIRST.indexOf(b.state) - WORST_FIRST.indexOf(a.state));
    return [...new Map(rows.map((row) => [row.aboutId, row])).values()].map(toDelivery);
  }

  async test(actor: Actor, channelId: string): Promise<Delivery> {
    const channel = await this.channels.find(actor, channelId);
    if (!channel.enabled) throw new AppError('INVALID', 'This channel is off. Turn it on first.');
    const { userId } = actor;
    const account = await this.db.account.findFirst({
      where: { channelId, userId, directChatId: { not: null } },
    });
    const person = account && (await this.people.find(channel, account));
    if (!account?.directChatId || !person) {
      throw new AppError('INVALID', 'Link your own account first, in a direct chat with the bot.');
    }
    const envelope = { name: newId(), kind: 'TEST', chatId: account.directChatId, userId } as const;
    const contents = textsFor(await adapterFor(channel.kind), person.words.test);
    await this.outbox.post(channel, envelope, contents);
    const where = { id: deliveryId(envelope) };
    return toDelivery(await this.db.delivery.findUniqueOrThrow({ where, include }));
  }
}

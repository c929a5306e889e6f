import { Injectable } from '@nestjs/common';
import { v5 as idFromName } from 'uuid';
import { z } from 'zod';
import { type DeliveryKind, id } from '#libs/contracts';
import type { Adapter } from '../adapters/adapter.ts';
import { Db, type Tx } from '../db.ts';
import type { Channel } from '../generated/client.ts';
import { Signals } from '../signals.ts';

/** `text` is in the platform's markup. It stands alone if the buttons or the file are refused. */
export const content = z.object({
  text: z.string(),
  buttons: z.array(z.object({ label: z.string(), value: z.string() })).optional(),
  file: z.object({ id, kind: z.enum(['image', 'file', 'voice', 'video']) }).optional(),
});
export type Content = z.infer<typeof content>;

export type Envelope = {
  /** Messages are queued once under each name in a chat. */
  name: string;
  kind: DeliveryKind;
  chatId: string;
  userId: string | null;
  arrivalId?: string;
  aboutId?: string;
};

export const textsFor = (adapter: Adapter, markdown: string): Content[] =>
  adapter.format(markdown).map((text) => ({ text }));

export const deliveryId = ({ name, chatId }: Pick<Envelope, 'name' | 'chatId'>, index = 0) =>
  idFromName(`${name} ${index}`, chatId);

@Injectable()
export class Outbox {
  constructor(
    private readonly db: Db,
    private readonly signals: Signals,
  ) {}

  /** Wake the chat's outbox once this has committed. */
  async add(tx: Tx, envelope: Envelope, contents: Content[]): Promise<void> {
    const { name: _, ...shared } = envelope;
    const data = contents.map((each, index) => ({
      ...shared,
      id: deliveryId(envelope, index),
      content: JSON.stringify(each),
    }));
    if (data.length > 0) await tx.delivery.createMany({ data, skipDuplicates: true });
  }

  async post(channel: Channel, envelope: Envelope, contents: Content[]): Promise<void> {
    await this.add(this.db, envelope, contents);
    this.signals.wake(channel.id, 'outbox', envelope.chatId);
    this.signals.changed(channel.teamId);
  }

  /**
   * Someone has written in the chat, so what was held may go now. One that has used up its tries gets
   * only one more, or it would hold back every later answer for minutes.
   */
  async release(channel: Channel, chatId: string): Promise<void> {
    const { count } = await this.db.delivery.updateMany({
      where: { chatId, content: { not: null }, state: 'HELD' },
      data: { state: 'QUEUED', dueAt: null },
    });
    if (count > 0) this.signals.wake(channel.id, 'outbox', chatId);
  }
}

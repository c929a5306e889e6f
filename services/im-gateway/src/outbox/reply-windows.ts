import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Postgres } from '#libs/storage';
import type { Target } from '../adapters/adapter.ts';
import { type Bot, onPlatform } from '../bots/bot.ts';
import type { Chat } from '../generated/client.ts';
import { readJson } from '../stored-json.ts';

const opaque = z.record(z.string(), z.string());

/** One of the sends that may answer an arrival. */
export type Slot = { id: string; sequence: number; replyTo: string | null };

const TAKE = 'UPDATE im_gateway.arrivals SET sends = sends + 1 WHERE';
const SLOT = 'RETURNING id, sends AS sequence, reply_to AS "replyTo"';

export function targetOf(chat: Chat, key: string, slot: Slot | undefined): Target {
  const to = slot && readJson(opaque, slot.replyTo);
  return { chat: onPlatform(chat), key, reply: to ? { to, sequence: slot.sequence } : undefined };
}

/** Counts the replies to each arrival against what its platform allows. */
@Injectable()
export class ReplyWindows {
  constructor(private readonly postgres: Postgres) {}

  /**
   * Where replies are limited, a message may use any open window of its chat, but leaves another
   * arrival one send for its own answer. Undefined means that it must go unprompted.
   */
  async take(bot: Bot, chat: Chat, arrivalId: string | null): Promise<Slot | undefined> {
    const window = bot.adapter.abilities(onPlatform(chat)).replyWindow;
    const slots = await (window
      ? this.postgres.query<Slot>(
          `${TAKE} id = (
             SELECT id FROM im_gateway.arrivals
             WHERE chat_id = $2 AND reply_to IS NOT NULL
               AND received_at > now() - $3::float * interval '1 ms'
               AND sends < $4::float - (id IS DISTINCT FROM $1)::int
             ORDER BY id IS DISTINCT FROM $1, seq DESC LIMIT 1 FOR NO KEY UPDATE) ${SLOT}`,
          [arrivalId, chat.id, window.ms, window.sends],
        )
      : this.postgres.query<Slot>(`${TAKE} id = $1 AND reply_to IS NOT NULL ${SLOT}`, [arrivalId]));
    return slots[0];
  }

  async find(id: string, sequence: number): Promise<Slot | undefined> {
    const slots = await this.postgres.query<Slot>(
      `SELECT id, $2::int AS sequence, reply_to AS "replyTo" FROM im_gateway.arrivals
       WHERE id = $1 AND reply_to IS NOT NULL`,
      [id, sequence],
    );
    return slots[0];
  }

  async giveBack({ id, sequence }: Slot): Promise<void> {
    await this.postgres.query(
      'UPDATE im_gateway.arrivals SET sends = sends - 1 WHERE id = $1 AND sends = $2',
      [id, sequence],
    );
  }

  /** Earlier arrivals are older still, so theirs close too. */
  async close({ id }: Slot): Promise<void> {
    await this.postgres.query(
      `UPDATE im_gateway.arrivals earlier SET reply_to = NULL FROM im_gateway.arrivals closed
       WHERE closed.id = $1 AND earlier.chat_id = closed.chat_id AND earlier.seq <= closed.seq
         AND earlier.reply_to IS NOT NULL`,
      [id],
    );
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Postgres } from '#libs/storage';
import type { Target } from '../adapters/adapter.ts';
import { type Bot, onPlatform } from '../bots/bot.ts';
import { Leases } from '../bots/leases.ts';
import type { Chat, Delivery } from '../generated/client.ts';
import { readJson } from '../stored-json.ts';

const opaque = z.record(z.string(), z.string());

/** One of the sends that may answer an arrival. */
export type Slot = { id: string; sequence: number; replyTo: string | null };

/**
 * Where replies are limited, a message may use any open window of its chat, but leaves another
 * arrival one send for its own answer. Takes the arrival, the chat, and the window's length and sends.
 */
const takeIf = (condition: string) => `
  UPDATE im_gateway.arrivals SET sends = sends + 1 WHERE ${condition} AND reply_to IS NOT NULL
    AND id = CASE WHEN $3::float IS NULL THEN $1::uuid ELSE (
      SELECT id FROM im_gateway.arrivals
      WHERE chat_id = $2 AND reply_to IS NOT NULL AND received_at > now() - $3 * interval '1 ms'
        AND sends < $4::float - (id IS DISTINCT FROM $1)::int
      ORDER BY id IS DISTINCT FROM $1, seq DESC LIMIT 1 FOR NO KEY UPDATE) END
  RETURNING id, sends AS sequence, reply_to AS "replyTo"`;

const TAKE = takeIf('true');

const CLAIM = `
  WITH mine AS (
    SELECT reply_id, reply_sequence FROM im_gateway.deliveries, im_gateway.channels
    WHERE deliveries.id = $5 AND deliveries.state = 'QUEUED' AND channels.id = $6 AND holder = $7
  ), taken AS (
    ${takeIf('EXISTS (SELECT FROM mine WHERE reply_id IS NULL)')}
  ), slot AS (
    SELECT * FROM taken UNION ALL
    SELECT id, reply_sequence, reply_to FROM mine JOIN im_gateway.arrivals ON id = reply_id
  )
  UPDATE im_gateway.deliveries
  SET reply_id = slot.id, reply_sequence = slot.sequence, sent_at = coalesce(sent_at, now())
  FROM mine LEFT JOIN slot ON true WHERE deliveries.id = $5
  RETURNING CASE WHEN slot.id IS NOT NULL THEN to_json(slot) END AS slot`;

function windowOf(bot: Bot, chat: Chat, arrivalId: string | null): unknown[] {
  const window = bot.adapter.abilities(onPlatform(chat)).replyWindow;
  return [arrivalId, chat.id, window?.ms, window?.sends];
}

export function targetOf(chat: Chat, key: string, slot: Slot | null): Target {
  const to = slot && readJson(opaque, slot.replyTo);
  return { chat: onPlatform(chat), key, reply: to ? { to, sequence: slot.sequence } : undefined };
}

/** Counts the replies to each arrival against what its platform allows. */
@Injectable()
export class ReplyWindows {
  constructor(
    private readonly postgres: Postgres,
    private readonly leases: Leases,
  ) {}

  /** Null means that the message must go unprompted. */
  async take(bot: Bot, chat: Chat, arrivalId: string): Promise<Slot | null> {
    return (await this.postgres.query<Slot>(TAKE, windowOf(bot, chat, arrivalId)))[0] ?? null;
  }

  /** Gives a delivery its slot, the same at each try. Undefined if it is no longer ours to send. */
  async claim(bot: Bot, chat: Chat, { id, arrivalId }: Delivery) {
    const values = [...windowOf(bot, chat, arrivalId), id, chat.channelId, this.leases.holder];
    return (await this.postgres.query<{ slot: Slot | null }>(CLAIM, values)).at(0);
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

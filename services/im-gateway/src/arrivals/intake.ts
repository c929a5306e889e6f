import { Injectable } from '@nestjs/common';
import { v5 as idFromName } from 'uuid';
import { clip, storable } from '#libs/contracts';
import { Postgres } from '#libs/storage';
import { LinkCodes } from '../accounts/link-codes.ts';
import type { Incoming } from '../adapters/adapter.ts';
import type { Channel } from '../generated/client.ts';
import { Signals } from '../signals.ts';
import { parseCommand } from './parse-command.ts';

const STORE = `
  WITH given AS (
    SELECT * FROM unnest($4::uuid[], $5::uuid[], $6::text[], $7::boolean[], $8::text[], $9::text[], $10::text[])
      WITH ORDINALITY AS given(id, chat_id, platform_id, is_group, name, event, reply_to, place)
  ), chats AS (
    INSERT INTO im_gateway.chats (id, channel_id, platform_id, is_group, name)
    SELECT DISTINCT ON (chat_id) chat_id, $1, platform_id, is_group, name FROM given ORDER BY chat_id
    ON CONFLICT (id) DO UPDATE SET name = excluded.name
      WHERE excluded.name IS NOT NULL AND excluded.name IS DISTINCT FROM chats.name
  ), moved AS (
    UPDATE im_gateway.channels SET cursor = $3 WHERE id = $1 AND revision = $2 AND cursor IS DISTINCT FROM coalesce($3, cursor)
  )
  INSERT INTO im_gateway.arrivals (id, chat_id, event, reply_to)
  SELECT id, chat_id, event, reply_to FROM given ORDER BY place
  ON CONFLICT DO NOTHING RETURNING chat_id AS "chatId"`;

function linkCodeIn(event: Incoming): string | undefined {
  const command = event.type === 'message' ? parseCommand(event.text) : null;
  return command?.name === 'link' ? command.argument : undefined;
}

/** A code counts even without a mention, since it must not stay usable for those who read it. */
const isForBot = (event: Incoming) =>
  event.type === 'click' || !event.chat.isGroup || event.mentioned || Boolean(linkCodeIn(event));

/** Commits what a platform delivers, once. The rest of a group's talk is never stored. */
@Injectable()
export class Intake {
  private readonly latest = new Map<string, Promise<void>>();

  constructor(
    private readonly postgres: Postgres,
    private readonly codes: LinkCodes,
    private readonly signals: Signals,
  ) {}

  /** A chat's events are stored in the order in which they came, though a socket waits for none. */
  async store(channel: Channel, events: Incoming[], cursor: string | undefined): Promise<void> {
    const key = `${channel.id} ${events[0]?.chat.id}`;
    const insert = () => this.insert(channel, events.filter(isForBot), cursor);
    const stored = this.latest.get(key)?.then(insert, insert) ?? insert();
    this.latest.set(key, stored);
    await stored.finally(() => this.latest.get(key) === stored && this.latest.delete(key));
  }

  private async insert(channel: Channel, events: Incoming[], cursor: string | undefined) {
    if (events.length === 0 && cursor === undefined) return;
    const idOf = (name: string) => idFromName(name.toWellFormed(), channel.id);
    const arrivalId = (event: Incoming) => idOf(`${event.type} ${event.id}`);
    for (const event of events) {
      const code = linkCodeIn(event);
      if (code) await this.codes.claim(channel.teamId, code, arrivalId(event));
    }
    const fresh = await this.postgres.query<{ chatId: string }>(STORE, [
      channel.id,
      channel.revision,
      cursor,
      events.map(arrivalId),
      events.map(({ chat }) => idOf(`${chat.isGroup ? 'group' : 'direct'} ${chat.id}`)),
      events.map(({ chat }) => storable(chat.id)),
      events.map(({ chat }) => chat.isGroup),
      events.map(({ chat }) => chat.name && storable(clip(chat.name, 200))),
      events.map((event) => JSON.stringify(event)),
      events.map(({ replyTo }) => JSON.stringify(replyTo)),
    ]);
    for (const chatId of new Set(fresh.map((row) => row.chatId))) {
      this.signals.wake(channel.id, 'arrivals', chatId);
    }
  }
}

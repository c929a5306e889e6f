import { v5 as idFromName } from 'uuid';
import { z } from 'zod';
import type { Run } from '#libs/contracts';
import type { Person } from '../accounts/people.ts';
import type { Bot } from '../bots/bot.ts';
import type { Arrival, Chat } from '../generated/client.ts';

const mediaRef = z.object({
  kind: z.enum(['image', 'file', 'voice', 'video']),
  name: z.string().optional(),
  transcript: z.string().optional(),
  ref: z.record(z.string(), z.string()),
});
const sender = z.object({ id: z.string(), name: z.string().optional() });

const storedMessage = z.object({
  type: z.literal('message'),
  sender,
  text: z.string(),
  quote: z.object({ id: z.string().optional(), text: z.string().optional() }).optional(),
  media: z.array(mediaRef),
  unreadable: z.string().optional(),
});
export type StoredMessage = z.infer<typeof storedMessage>;

export const storedEvent = z.discriminatedUnion('type', [
  storedMessage,
  z.object({ type: z.literal('click'), sender, value: z.string() }),
]);
export type StoredEvent = z.infer<typeof storedEvent>;

/** One arrival being dealt with. Any part of that may be done again after a crash. */
export type Turn = {
  bot: Bot;
  chat: Chat;
  arrival: Arrival;
  /** Gives what `find` gave at the first attempt that got this far. */
  once<Value>(name: string, schema: z.ZodType<Value>, find: () => Promise<Value>): Promise<Value>;
};

export type LinkedTurn = Turn & { person: Person };

/** What comes of an arrival: words to reply with, and a run to follow. */
export type Outcome = { say?: string; run?: Run; person?: Person };

/** The agent loop's id for the chat. An account that passes to another person starts a new one. */
export const loopChatId = ({ chat, person }: LinkedTurn) =>
  chat.isGroup ? chat.id : idFromName(person.actor.userId, chat.id);

export const keyOf = ({ arrival }: Turn, part = 'message') => `im:${arrival.id}:${part}`;

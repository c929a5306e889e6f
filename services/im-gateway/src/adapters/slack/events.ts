import { z } from 'zod';
import type { Chat, Incoming, MediaKind } from '../adapter.ts';
import { fromMrkdwn } from './mrkdwn.ts';

const file = z.object({
  id: z.string(),
  name: z.string().nullish(),
  mimetype: z.string().nullish(),
  subtype: z.string().nullish(),
  transcription: z
    .object({ preview: z.object({ content: z.string(), has_more: z.boolean() }) })
    .optional()
    .catch(undefined),
});

/** Edits, joins and the like have other subtypes, and what any bot writes has a `bot_id`. */
const message = z.object({
  type: z.enum(['message', 'app_mention']),
  subtype: z.enum(['file_share', 'thread_broadcast', 'me_message']).optional(),
  bot_id: z.null().optional(),
  edited: z.undefined().optional(),
  channel: z.string(),
  user: z.string(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  parent_user_id: z.string().optional(),
  text: z.string().default(''),
  files: z.array(file).default([]),
  attachments: z
    .array(z.object({ is_share: z.boolean().optional(), text: z.string().optional() }))
    .default([]),
});

const click = z.object({
  trigger_id: z.string(),
  user: z.object({ id: z.string(), username: z.string().optional() }),
  channel: z.object({ id: z.string() }),
  message: z.object({ thread_ts: z.string().optional() }),
  actions: z.tuple([z.object({ value: z.string() })]),
});

const command = z.object({
  trigger_id: z.string(),
  channel_id: z.string(),
  user_id: z.string(),
  user_name: z.string().optional(),
  text: z.string(),
});

const envelope = z.discriminatedUnion('type', [
  z.object({ type: z.literal('events_api'), body: z.object({ event: message }) }),
  z.object({ type: z.literal('interactive'), body: click }),
  z.object({ type: z.literal('slash_commands'), body: command }),
]);

export type Names = { botId: string; nameOf(userId: string): string };

/** A direct chat goes by its person, since a command may be typed in one that the bot is not in. */
function chatOf(channel: string, userId: string): Chat {
  return channel.startsWith('D') ? { id: userId, isGroup: false } : { id: channel, isGroup: true };
}

/** Undefined for all that is not a person's message, click or command. */
export function toIncoming(data: unknown, names: Names): Incoming | undefined {
  const known = envelope.safeParse(data).data;
  if (!known) return undefined;
  if (known.type === 'events_api') return toMessage(known.body.event, names);
  if (known.type === 'interactive') {
    const { trigger_id: id, user, channel, actions } = known.body;
    const thread = known.body.message.thread_ts;
    return {
      type: 'click',
      id,
      chat: chatOf(channel.id, user.id),
      sender: { id: user.id, name: user.username },
      replyTo: thread ? { thread } : undefined,
      value: actions[0].value,
    };
  }
  const { trigger_id: id, channel_id, user_id, user_name, text } = known.body;
  return {
    type: 'message',
    id,
    chat: chatOf(channel_id, user_id),
    sender: { id: user_id, name: user_name },
    // Slack keeps most short commands for itself, so ours are the words after one of the app's.
    text: `/${textOf(text, names).replace(/^\//, '') || 'help'}`,
    mentioned: true,
    media: [],
  };
}

export function textOf(mrkdwn: string, names: Names): string {
  return fromMrkdwn(mrkdwn, (id) => (id === names.botId ? '' : `@${names.nameOf(id)}`));
}

function toMessage(event: z.infer<typeof message>, names: Names): Incoming {
  const { channel, user, ts, thread_ts: parent } = event;
  const chat = chatOf(channel, user);
  const thread = parent ?? (chat.isGroup ? ts : undefined);
  const shared = event.attachments.find((one) => one.is_share)?.text;
  const inThread = parent ? { id: `${channel}:${parent}` } : undefined;
  return {
    type: 'message',
    // One message can come as both a `message` and an `app_mention`, each with its own event id.
    id: `${channel}:${ts}`,
    chat,
    sender: { id: user },
    replyTo: thread ? { thread } : undefined,
    text: textOf(event.text, names),
    mentioned: event.text.includes(`<@${names.botId}`) || event.parent_user_id === names.botId,
    quote: shared ? { text: textOf(shared, names) } : inThread,
    media: event.files.map((one) => ({
      kind: kindOf(one),
      name: one.name ?? undefined,
      transcript: one.transcription?.preview.has_more
        ? undefined
        : one.transcription?.preview.content,
      ref: { id: one.id },
    })),
  };
}

function kindOf({ subtype, mimetype }: z.infer<typeof file>): MediaKind {
  if (subtype === 'slack_audio') return 'voice';
  return (['image', 'video'] as const).find((kind) => mimetype?.startsWith(kind)) ?? 'file';
}

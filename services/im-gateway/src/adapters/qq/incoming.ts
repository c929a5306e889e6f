import { z } from 'zod';
import type { Click, Incoming, IncomingMessage, MediaKind, MediaRef } from '../adapter.ts';

const QUOTING = 103;

const text = z.string().nullish();
const required = z.string().min(1);
const listOf = <T>(item: z.ZodType<T>) => z.array(item).catch([]);

/** Both the socket and the webhook carry these. */
export const payload = z.object({
  op: z.number(),
  id: text,
  s: z.number().nullish(),
  t: text,
  d: z.unknown().optional(),
});
export type Payload = z.infer<typeof payload>;

const attachment = z.object({
  url: z.string(),
  content_type: text,
  filename: text,
  voice_wav_url: text,
  asr_refer_text: text,
});
const account = z.object({
  id: text,
  user_openid: text,
  member_openid: text,
  username: text,
  nickname: text,
  bot: z.boolean().nullish(),
  is_you: z.boolean().nullish(),
});
const body = z.object({ content: text, attachments: listOf(attachment) });
const message = body.extend({
  id: required,
  author: account,
  group_openid: text,
  mentions: listOf(account),
  message_type: z.number().nullish(),
  msg_elements: listOf(body),
});
type Message = z.infer<typeof message>;

const interaction = z.object({
  id: required,
  user_openid: text,
  group_openid: text,
  group_member_openid: text,
  data: z.object({ resolved: z.object({ button_data: required }) }),
});

const KINDS: Record<string, MediaKind | undefined> = {
  image: 'image',
  voice: 'voice',
  audio: 'voice',
  video: 'video',
};

function toMediaRef(given: z.infer<typeof attachment>): MediaRef {
  const address = given.voice_wav_url || given.url;
  return {
    kind: KINDS[given.content_type?.split('/')[0] ?? ''] ?? 'file',
    // The name is that of the SILK original, not of the WAV.
    name: given.voice_wav_url ? undefined : given.filename || undefined,
    transcript: given.asr_refer_text || undefined,
    // QQ sometimes leaves out the scheme.
    ref: { url: address.includes('://') ? address : `https://${address.replace(/^\/\//, '')}` },
  };
}

function readable(content: string | null | undefined, mentions: Message['mentions']): string {
  const nameOf = (_tag: string, id: string) => {
    const found = mentions.find((m) => [m.id, m.member_openid, m.user_openid].includes(id));
    const name = found?.nickname || found?.username;
    return name && !found.is_you ? `@${name}` : '';
  };
  return (content ?? '')
    .replaceAll(/<@!?(\w+)>/g, nameOf)
    .replaceAll(/<faceType=[^<>]*>/g, '')
    .trim();
}

function toMessage(type: string, data: unknown): IncomingMessage | null {
  const given = message.safeParse(data).data;
  if (!given || given.author.bot) return null;
  const { author, mentions } = given;
  const isGroup = type !== 'C2C_MESSAGE_CREATE';
  const senderId = isGroup ? author.member_openid : author.user_openid;
  const chatId = isGroup ? given.group_openid : senderId;
  if (!senderId || !chatId) return null;
  const quoted = given.message_type === QUOTING ? given.msg_elements[0] : undefined;
  const words = readable(given.content, mentions);
  const inQuote = quoted?.attachments.map(toMediaRef) ?? [];
  // A quoted recording gives its words to the quote, not to the speaker.
  const recording = inQuote.find(({ kind }) => kind === 'voice');
  const media = [
    ...given.attachments.map(toMediaRef),
    ...inQuote.filter(({ kind }) => kind !== 'voice'),
  ];
  const isEmpty = !words && media.length === 0 && !quoted;
  return {
    type: 'message',
    id: given.id,
    chat: { id: chatId, isGroup },
    sender: { id: senderId, name: author.username || undefined },
    replyTo: { msg_id: given.id },
    text: words,
    mentioned: type === 'GROUP_AT_MESSAGE_CREATE' || mentions.some((found) => found.is_you),
    quote: quoted && { text: readable(quoted.content, mentions) || recording?.transcript },
    media,
    unreadable: isEmpty ? unreadablePart(given) : undefined,
  };
}

function unreadablePart({ content, message_type }: Message): string | undefined {
  if (content?.includes('<faceType=')) return 'sticker';
  return message_type ? 'card' : undefined;
}

function toClick({ id: eventId, d }: Payload): Click | null {
  const given = interaction.safeParse(d).data;
  const senderId = given?.group_openid ? given.group_member_openid : given?.user_openid;
  if (!given || !senderId) return null;
  return {
    type: 'click',
    id: given.id,
    chat: { id: given.group_openid || senderId, isGroup: Boolean(given.group_openid) },
    sender: { id: senderId },
    replyTo: { event_id: eventId || given.id },
    value: given.data.resolved.button_data,
  };
}

/** Null for any event but a person's message or click. */
export function toIncoming(event: Payload): Incoming | null {
  switch (event.t) {
    case 'C2C_MESSAGE_CREATE':
    case 'GROUP_AT_MESSAGE_CREATE':
    case 'GROUP_MESSAGE_CREATE':
      return toMessage(event.t, event.d);
    case 'INTERACTION_CREATE':
      return toClick(event);
    default:
      return null;
  }
}

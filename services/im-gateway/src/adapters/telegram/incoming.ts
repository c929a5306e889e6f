import type { Chat as TelegramChat, Message, Update, User, UserFromGetMe } from 'grammy/types';
import type { Chat, Incoming, IncomingMessage, MediaRef, Opaque, Sender } from '../adapter.ts';

const UNREADABLE = ['sticker', 'location', 'contact', 'poll', 'dice', 'story'] as const;

const toChat = ({ id, type, title }: TelegramChat): Chat => ({
  id: String(id),
  isGroup: type !== 'private',
  name: title,
});

const toSender = ({ id, first_name, last_name }: User): Sender => ({
  id: String(id),
  name: [first_name, last_name].filter(Boolean).join(' '),
});

function replyTo(message: Pick<Message, 'message_id' | 'is_topic_message' | 'message_thread_id'>) {
  const to: Opaque = { messageId: String(message.message_id) };
  if (message.is_topic_message) to.topicId = String(message.message_thread_id);
  return to;
}

function mediaOf({ photo, voice, audio, video, video_note, document }: Message): MediaRef[] {
  const candidates = [
    // A photo comes in several sizes, the largest last.
    ['image', photo?.at(-1), undefined],
    ['voice', voice, undefined],
    ['video', video ?? video_note, video?.file_name],
    ['file', document ?? audio, (document ?? audio)?.file_name],
  ] as const;
  return candidates.flatMap(([kind, file, name]) =>
    file ? [{ kind, name, ref: { fileId: file.file_id, size: String(file.file_size ?? 0) } }] : [],
  );
}

/** A recording's words count as the speaker's own, which a quoted one's are not. */
const asQuoted = (media: MediaRef): MediaRef =>
  media.kind === 'voice' ? { ...media, kind: 'file', name: 'voice.ogg' } : media;

/** The text without the bot's name, and with the addresses that its links hide. */
function read(message: Message, bot: UserFromGetMe): { text: string; namesBot: boolean } {
  const handle = `@${bot.username}`.toLowerCase();
  const given = message.text ?? message.caption ?? '';
  const edits = (message.entities ?? message.caption_entities ?? []).flatMap((entity) => {
    const end = entity.offset + entity.length;
    if (entity.type === 'text_link') return [{ start: end, end, text: ` ( ${entity.url} )` }];
    const isName = entity.type === 'mention' || entity.type === 'bot_command';
    return isName && given.slice(entity.offset, end).toLowerCase().endsWith(handle)
      ? [{ start: end - handle.length, end, text: '' }]
      : [];
  });
  const text = edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((whole, edit) => whole.slice(0, edit.start) + edit.text + whole.slice(edit.end), given);
  return { text: text.trim(), namesBot: edits.some((edit) => !edit.text) };
}

function toMessage(message: Message, from: User, bot: UserFromGetMe): IncomingMessage | null {
  const { text, namesBot } = read(message, bot);
  // In a topic, every message answers the one that opened it.
  const quoted = message.reply_to_message?.forum_topic_created
    ? undefined
    : message.reply_to_message;
  const media = [...mediaOf(message), ...(quoted ? mediaOf(quoted).map(asQuoted) : [])];
  const unreadable = UNREADABLE.find((part) => message[part]);
  // What is left is a notice, such as that someone joined.
  if (!text && !namesBot && media.length === 0 && !unreadable) return null;
  const quote = message.quote?.text ?? (quoted && read(quoted, bot).text);
  return {
    type: 'message',
    // A direct chat has its person's id with every bot, and counts its messages from 1 with each.
    id: `${bot.id}:${message.chat.id}:${message.message_id}`,
    chat: toChat(message.chat),
    sender: toSender(from),
    replyTo: replyTo(message),
    // Telegram sends this for the person when they first open the chat.
    text: text === '/start' ? '/help' : text,
    mentioned: namesBot || quoted?.from?.id === bot.id,
    quote: quote ? { text: quote } : undefined,
    media,
    unreadable,
  };
}

/** Null for any update but a person's message or click. */
export function toIncoming(update: Update, bot: UserFromGetMe): Incoming | null {
  const { message, callback_query: click } = update;
  if (click?.message && click.data) {
    return {
      type: 'click',
      id: click.id,
      chat: toChat(click.message.chat),
      sender: toSender(click.from),
      replyTo: replyTo(click.message),
      value: click.data,
    };
  }
  // All who write as a channel, or as an anonymous admin, share one account, which is no one's.
  if (!message?.from || message.from.is_bot || message.sender_chat) return null;
  return toMessage(message, message.from, bot);
}

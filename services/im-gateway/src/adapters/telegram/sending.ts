import { crc32 } from 'node:zlib';
import { type Api, InputFile } from 'grammy';
import type { Button, Media, Stream, Target } from '../adapter.ts';
import { isBadRequest } from './client.ts';
import { format, MAX_CHARACTERS } from './markup.ts';

/** For a preview, Telegram would fetch an address that the model wrote, with no one's click. */
const AS_HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;

function placeOf({ chat, reply }: Target) {
  const { messageId, topicId } = reply?.to ?? {};
  const quotes = chat.isGroup && reply?.sequence === 1;
  return {
    message_thread_id: topicId ? Number(topicId) : undefined,
    reply_parameters: quotes
      ? { message_id: Number(messageId), allow_sending_without_reply: true }
      : undefined,
  };
}

export function sendText(api: Api, target: Target, text: string, buttons: Button[] = []) {
  const rows = buttons.map(({ label, value }) => [{ text: label, callback_data: value }]);
  return api.sendMessage(target.chat.id, text, {
    ...AS_HTML,
    ...placeOf(target),
    reply_markup: rows.length > 0 ? { inline_keyboard: rows } : undefined,
  });
}

/** What Telegram will not show or play, such as a very tall picture, goes as a file. */
export async function sendMedia(api: Api, target: Target, media: Media): Promise<void> {
  const method = (
    { image: 'sendPhoto', voice: 'sendVoice', video: 'sendVideo', file: 'sendDocument' } as const
  )[media.kind];
  // grammY writes the name into a header as it is.
  const file = new InputFile(media.bytes, media.name.replaceAll(/[\r\n;"\\]/g, '_'));
  try {
    await api[method](target.chat.id, file, placeOf(target));
  } catch (error) {
    if (media.kind === 'file' || !isBadRequest(error)) throw error;
    await sendMedia(api, target, { ...media, kind: 'file' });
  }
}

const firstPart = (markdown: string) => format(markdown.slice(0, MAX_CHARACTERS).toWellFormed())[0];

/** In a direct chat. A draft vanishes by itself, so the answer is sent as an ordinary message. */
export function draftStream(api: Api, target: Target): Stream {
  const draftId = (crc32(target.key) % 2 ** 30) + 1;
  const { message_thread_id } = placeOf(target);
  return {
    async update(markdown) {
      const text = firstPart(markdown) ?? '';
      const options = { parse_mode: AS_HTML.parse_mode, message_thread_id };
      await api.sendMessageDraft(Number(target.chat.id), draftId, text, options);
    },
    async finish(text) {
      await sendText(api, target, text);
    },
  };
}

/** Groups have no drafts. */
export function editedStream(api: Api, target: Target): Stream {
  let messageId: number | undefined;
  const show = async (text: string | undefined) => {
    if (!text) return;
    if (messageId === undefined) {
      messageId = (await sendText(api, target, text)).message_id;
      return;
    }
    await api.editMessageText(target.chat.id, messageId, text, AS_HTML).catch((error: unknown) => {
      // Telegram has no code for this, only the words.
      if (!isBadRequest(error, 'message is not modified')) throw error;
    });
  };
  return { update: (markdown) => show(firstPart(markdown)), finish: show };
}

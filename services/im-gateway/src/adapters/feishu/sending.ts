import { type Media, type Outgoing, PlatformError, type Stream, type Target } from '../adapter.ts';
import { draftOf } from '../markdown/index.ts';
import type { FeishuApi } from './api.ts';
import { buttonCard, formatForCards, streamingCard, TEXT_ELEMENT, textCard } from './cards.ts';

const MAX_IMAGE_BYTES = 10 * 2 ** 20;
const IMAGE_TYPES = /^image\/(jpeg|png|webp|gif|tiff|bmp)$/;
const OPUS_SAMPLES_PER_MS = 48;

type Message = { msg_type: string; content: string; uuid?: string };

export async function send(api: FeishuApi, target: Target, content: Outgoing): Promise<void> {
  const { key: uuid, chat } = target;
  if ('media' in content) return post(api, target, { ...(await upload(api, content.media)), uuid });
  const { text, buttons = [] } = content;
  const card = buttons.length > 0 ? buttonCard(text, buttons, chat.isGroup) : textCard(text);
  return post(api, target, { msg_type: 'interactive', content: card, uuid });
}

async function post(api: FeishuApi, { chat, reply }: Target, data: Message): Promise<void> {
  const messageId = reply?.to.messageId;
  await api.call(({ im }) =>
    messageId
      ? im.v1.message.reply({ path: { message_id: messageId }, data })
      : im.v1.message.create({
          params: { receive_id_type: 'chat_id' },
          data: { ...data, receive_id: chat.id },
        }),
  );
}

/** What Feishu cannot show as a picture, a voice message or a video goes as a file. */
async function upload(api: FeishuApi, { name, mediaType, bytes }: Media): Promise<Message> {
  if (IMAGE_TYPES.test(mediaType) && bytes.length <= MAX_IMAGE_BYTES) {
    const data = { image_type: 'message', image: bytes } as const;
    const image = await api.call(({ im }) => im.v1.image.create({ data }));
    return { msg_type: 'image', content: JSON.stringify({ image_key: image?.image_key }) };
  }
  const duration = opusDurationMs(bytes);
  const [fileType, messageType] = duration
    ? (['opus', 'audio'] as const)
    : mediaType === 'video/mp4'
      ? (['mp4', 'media'] as const)
      : (['stream', 'file'] as const);
  const data = { file_type: fileType, file_name: name, duration, file: bytes };
  const file = await api.call(({ im }) => im.v1.file.create({ data }));
  return { msg_type: messageType, content: JSON.stringify({ file_key: file?.file_key }) };
}

/** Undefined for what is not Ogg Opus. Its last page counts the samples. */
function opusDurationMs(bytes: Buffer): number | undefined {
  const countAt = bytes.lastIndexOf('OggS') + 6;
  const isOpus = /^OggS.{24}OpusHead/s.test(bytes.toString('latin1', 0, 36));
  if (!isOpus || countAt + 8 > bytes.length) return undefined;
  return Math.max(1, Math.round(Number(bytes.readBigInt64LE(countAt)) / OPUS_SAMPLES_PER_MS));
}

/** Null when the app lacks the permission for streaming cards. */
export async function openStream(
  api: FeishuApi,
  target: Target,
  markdown: string,
): Promise<Stream | null> {
  const data = { type: 'card_json', data: streamingCard(draftOf(markdown, formatForCards)) };
  const created = await api
    .call(({ cardkit }) => cardkit.v1.card.create({ data }))
    .catch((error: unknown) => {
      if (error instanceof PlatformError && error.kind === 'refused') return undefined;
      throw error;
    });
  const cardId = created?.data?.card_id;
  if (!cardId) return null;
  // With the send's key on the draft, Feishu would drop the message that replaces a broken stream.
  const content = JSON.stringify({ type: 'card', data: { card_id: cardId } });
  await post(api, target, { msg_type: 'interactive', content });
  return cardStream(api, cardId);
}

function cardStream(api: FeishuApi, cardId: string): Stream {
  const path = { card_id: cardId };
  let sequence = 0;
  return {
    async update(markdown) {
      await api.call(({ cardkit }) =>
        cardkit.v1.cardElement.content({
          path: { ...path, element_id: TEXT_ELEMENT },
          data: { content: draftOf(markdown, formatForCards), sequence: ++sequence },
        }),
      );
    },
    // The whole card is replaced, which still works once Feishu has closed the stream by itself.
    async finish(text) {
      const settings = JSON.stringify({ config: { streaming_mode: false } });
      await api.call(({ cardkit }) =>
        cardkit.v1.card.settings({ path, data: { settings, sequence: ++sequence } }),
      );
      const card = { type: 'card_json', data: textCard(text) } as const;
      await api.call(({ cardkit }) =>
        cardkit.v1.card.update({ path, data: { card, sequence: ++sequence } }),
      );
    },
  };
}

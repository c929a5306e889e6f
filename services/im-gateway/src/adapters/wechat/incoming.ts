import { z } from 'zod';
import type { IncomingMessage, MediaKind, MediaRef } from '../adapter.ts';

const FROM_BOT = 2;

const text = z.string().nullish();
export const messageId = z.union([z.string(), z.number()]).transform(String).nullish();

const stored = z.object({ encrypt_query_param: text, aes_key: text, full_url: text });
const attachment = z.object({ media: stored.nullish(), aeskey: text, file_name: text, text });
const content = z.object({
  msg_id: messageId,
  text_item: z.object({ text }).nullish(),
  image_item: attachment.nullish(),
  voice_item: attachment.nullish(),
  file_item: attachment.nullish(),
  video_item: attachment.nullish(),
});
type Content = z.infer<typeof content>;

const quoted = z.object({ title: text, svr_id: messageId, message_item: content.nullish() });
const message = z.object({
  message_id: messageId,
  from_user_id: z.string().min(1),
  group_id: text,
  message_type: z.number().nullish(),
  context_token: text,
  item_list: z.array(content.extend({ ref_msg: quoted.nullish() }).catch({})).min(1),
});

const KINDS: MediaKind[] = ['image', 'voice', 'file', 'video'];

/** A key comes in hex, or as base64 of either its bytes or its hex. */
function keyInHex({ aeskey, media }: z.infer<typeof attachment>): string {
  const decoded = Buffer.from(media?.aes_key ?? '', 'base64');
  return aeskey || decoded.toString(decoded.length === 32 ? 'latin1' : 'hex');
}

function mediaOf(item: Content): MediaRef[] {
  return KINDS.flatMap((kind) => {
    const found = item[`${kind}_item`];
    if (!found) return [];
    const ref = {
      url: found.media?.full_url ?? '',
      query: found.media?.encrypt_query_param ?? '',
      key: keyInHex(found),
    };
    return [{ kind, name: found.file_name || undefined, transcript: found.text || undefined, ref }];
  });
}

const wordsOf = (item?: Content | null) => item?.text_item?.text || item?.voice_item?.text;

/** Null for what is not a person's message to the bot. */
export function toIncoming(raw: unknown): IncomingMessage | null {
  const { data } = message.safeParse(raw);
  // A group's words must never be taken for a direct chat's, where the agent may read more.
  if (!data || data.message_type === FROM_BOT || data.group_id) return null;
  const items = data.item_list;
  const id = data.message_id || items.find((item) => item.msg_id)?.msg_id;
  if (!id) return null;
  const quote = items.find((item) => item.ref_msg)?.ref_msg;
  const words = items.flatMap((item) => item.text_item?.text || []).join('\n');
  // A quoted recording gives its words to the quote, not to the speaker.
  const media = [...items, { ...quote?.message_item, voice_item: null }].flatMap(mediaOf);
  return {
    type: 'message',
    id,
    chat: { id: data.from_user_id, isGroup: false },
    sender: { id: data.from_user_id },
    replyTo: data.context_token ? { contextToken: data.context_token } : undefined,
    text: words,
    mentioned: false,
    quote: quote
      ? {
          id: quote.svr_id || quote.message_item?.msg_id || undefined,
          text: wordsOf(quote.message_item) || quote.title || undefined,
        }
      : undefined,
    media,
    unreadable: words || media.length > 0 ? undefined : 'message',
  };
}

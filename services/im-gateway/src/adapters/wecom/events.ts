import { z } from 'zod';
import type { Incoming, MediaRef } from '../adapter.ts';

const words = z.object({ content: z.string() }).optional();
const link = z.object({ url: z.string(), aeskey: z.string().optional() }).optional();
const part = z.object({ text: words, voice: words, image: link, file: link, video: link });
const content = part.extend({ mixed: z.object({ msg_item: z.array(part) }).optional() });
const pressed = z.object({ event_key: z.string().optional() });

export const callback = z.object({
  headers: z.object({ req_id: z.string() }),
  body: content.extend({
    msgid: z.string(),
    msgtype: z.string(),
    chatid: z.string().optional(),
    chattype: z.string().optional(),
    from: z.object({ userid: z.string() }),
    quote: content.optional().catch(undefined),
    // WeCom's documents nest the key, and its SDK's types do not.
    event: pressed.extend({ template_card_event: pressed.optional() }).optional(),
  }),
});

/** A voice message comes only as its transcript. */
function read(whole: z.infer<typeof content>): { text: string; media: MediaRef[] } {
  const parts = whole.mixed?.msg_item ?? [whole];
  const media = parts.flatMap((one) =>
    (['image', 'file', 'video'] as const).flatMap((kind) => {
      const { url, aeskey = '' } = one[kind] ?? {};
      return url ? [{ kind, ref: { url, aeskey } }] : [];
    }),
  );
  return { text: parts.flatMap((one) => (one.text ?? one.voice)?.content ?? []).join('\n'), media };
}

export function toIncoming({ headers, body }: z.infer<typeof callback>): Incoming {
  const groupId = body.chattype === 'single' ? undefined : body.chatid;
  const arrival = {
    id: body.msgid,
    chat: { id: groupId || body.from.userid, isGroup: Boolean(groupId) },
    sender: { id: body.from.userid },
  };
  if (body.event) {
    // No `replyTo`, since WeCom takes no reply to an event.
    const value = (body.event.template_card_event ?? body.event).event_key ?? '';
    return { ...arrival, type: 'click', value };
  }
  const { text, media } = read(body);
  const quoted = body.quote && read(body.quote);
  return {
    ...arrival,
    type: 'message',
    replyTo: { requestId: headers.req_id },
    // A group's message comes only if it mentions the bot, and the mention is not marked.
    mentioned: true,
    text: (groupId ? text.replace(/^\s*@\S+/, '') : text).trim(),
    quote: quoted?.text ? { text: quoted.text } : undefined,
    media: [...media, ...(quoted?.media ?? [])],
    unreadable: text || media.length > 0 ? undefined : body.msgtype,
  };
}

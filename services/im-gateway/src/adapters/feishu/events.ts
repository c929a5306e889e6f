import { EventDispatcher } from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import type { Click, Host, IncomingMessage } from '../adapter.ts';
import { silentLogger } from '../network.ts';
import { buttonValue } from './cards.ts';
import { readContent } from './content.ts';

const messageEvent = z.object({
  sender: z.object({ sender_id: z.object({ open_id: z.string() }), sender_type: z.string() }),
  message: z.object({
    message_id: z.string(),
    parent_id: z.string().nullish(),
    chat_id: z.string(),
    chat_type: z.string(),
    message_type: z.string(),
    content: z.string(),
    mentions: z
      .array(
        z.object({
          key: z.string(),
          name: z.string().nullish(),
          id: z.object({ open_id: z.string().nullish() }).nullish(),
        }),
      )
      .nullish(),
  }),
});

const clickEvent = z.object({
  event_id: z.string(),
  operator: z.object({ open_id: z.string() }),
  action: z.object({ value: buttonValue }),
  context: z.object({ open_message_id: z.string(), open_chat_id: z.string() }),
});

/** The SDK acknowledges an event when its handler resolves, and asks for it again when it rejects. */
export function dispatchTo(host: Host, botId: () => Promise<string>): EventDispatcher {
  function read<T>(shape: z.ZodType<T>, data: unknown): T | undefined {
    const event = shape.safeParse(data).data;
    if (!event) host.troubled('Feishu sent an event in a form that Rookery does not know.');
    return event;
  }
  return new EventDispatcher({ logger: silentLogger }).register({
    'im.message.receive_v1': async (data: unknown) => {
      const event = read(messageEvent, data);
      if (event?.sender.sender_type === 'user') await host.receive([await toMessage(event, botId)]);
    },
    'card.action.trigger': async (data: unknown) => {
      const event = read(clickEvent, data);
      if (event) await host.receive([toClick(event)]);
      return {};
    },
  });
}

async function toMessage(
  { sender, message }: z.infer<typeof messageEvent>,
  botId: () => Promise<string>,
): Promise<IncomingMessage> {
  const { message_id: id, message_type: type, content } = message;
  const bot = message.mentions?.length ? await botId() : undefined;
  const mentions = new Map(
    message.mentions?.map((who) => [who.key, who.id?.open_id === bot ? '' : `@${who.name ?? ''}`]),
  );
  return {
    type: 'message',
    // Feishu may deliver one message under several event ids.
    id,
    chat: { id: message.chat_id, isGroup: message.chat_type !== 'p2p' },
    sender: { id: sender.sender_id.open_id },
    replyTo: { messageId: id },
    mentioned: [...mentions.values()].includes(''),
    quote: message.parent_id ? { id: message.parent_id } : undefined,
    ...(await readContent({ id, type, content, mentions })),
  };
}

function toClick({ event_id, operator, action, context }: z.infer<typeof clickEvent>): Click {
  return {
    type: 'click',
    id: event_id,
    chat: { id: context.open_chat_id, isGroup: action.value.isGroup },
    sender: { id: operator.open_id },
    replyTo: { messageId: context.open_message_id },
    value: action.value.value,
  };
}

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { toBlock } from '../prefix.ts';
import type { FakeMessage, FakeRequest, RequestView } from '../request.ts';
import { anyObject, filledText, parseBody, Refusal, refuseIf } from '../rules.ts';
import { imageUrl, openAiBasics } from './openai.ts';
import { type Encoder, halves, namedEvent, type Outcome, sign, type Wire } from './wire.ts';

const callId = z.string().min(1).max(64);
const id = z.string().optional();
const userPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input_text'), text: filledText }),
  z.object({ type: z.literal('input_image'), image_url: imageUrl }),
]);
const texts = (type: string) =>
  z
    .array(z.object({ type: z.literal(type), text: z.string() }))
    .transform((parts) => parts.map(({ text }) => text).join(''));
const itemSchema = z.union([
  z.object({
    type: z.literal('message').optional(),
    role: z.literal('user'),
    content: z.array(userPart),
  }),
  z.object({
    type: z.literal('message').optional(),
    id,
    role: z.literal('assistant'),
    content: z.union([z.string(), texts('output_text')]),
  }),
  z.object({
    type: z.literal('reasoning'),
    id: z.string(),
    summary: texts('summary_text'),
    encrypted_content: z.string(),
  }),
  z.object({
    type: z.literal('function_call'),
    id,
    call_id: callId,
    name: z.string(),
    arguments: z.string(),
  }),
  z.object({ type: z.literal('function_call_output'), call_id: callId, output: z.string() }),
]);
const toolSchema = z.object({
  type: z.literal('function'),
  name: z.string(),
  description: z.string().default(''),
  parameters: anyObject,
  strict: z.literal(false),
});
const bodySchema = z.object({
  model: z.string().min(1),
  stream: z.boolean().default(false),
  instructions: z.string().default(''),
  tools: z.array(toolSchema).default([]),
  input: z.array(anyObject).min(1),
});

type Item = z.infer<typeof itemSchema>;

export const responsesWire: Wire = {
  ...openAiBasics,
  name: 'responses',
  path: /^\/v1\/responses$/,
  tooLong: () =>
    new Refusal(
      'Your input exceeds the context window of this model.',
      400,
      'context_length_exceeded',
    ),
  read,
  encoder,
};

function read(sent: unknown): RequestView {
  const { model, stream, instructions: system, input, ...body } = parseBody(bodySchema, sent);
  const tools = body.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: parameters,
  }));
  const view: RequestView = {
    model,
    stream,
    system,
    tools,
    messages: [],
    blocks: [toBlock(tools), toBlock(system)],
  };
  const items = input.map((item) => parseBody(itemSchema, item));
  for (const [index, item] of items.entries()) {
    if (item.type === 'reasoning') {
      refuseIf(
        item.encrypted_content !== sign(model, item.summary),
        'The encrypted content could not be verified.',
      );
      const next = items[index + 1];
      refuseIf(
        !next || !('id' in next),
        `Item '${item.id}' was provided without its required following item.`,
      );
    }
    addItem(view.messages, item);
    view.blocks.push(toBlock(input[index], view.messages.at(-1)));
  }
  return view;
}

function addItem(messages: FakeMessage[], item: Item): void {
  if (item.type === 'function_call_output') {
    messages.push({ role: 'tool', callId: item.call_id, text: item.output });
    return;
  }
  if ('role' in item && item.role === 'user') {
    const text = item.content.map((part) => ('text' in part ? part.text : '')).join('');
    const images = item.content.flatMap((part) => ('image_url' in part ? part.image_url : []));
    messages.push({ role: 'user', text, images });
    return;
  }
  // The items of one answer make one message.
  let turn = messages.at(-1);
  if (turn?.role !== 'assistant') {
    turn = { role: 'assistant', text: '', reasoning: undefined, calls: [] };
    messages.push(turn);
  }
  if (item.type === 'reasoning') turn.reasoning = item.summary;
  else if (item.type === 'function_call')
    turn.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
  else turn.text += item.content;
}

function encoder({ model }: FakeRequest): Encoder {
  let index = -1;
  let open: { type: string; id: string; text: string } | undefined;
  const event = (type: string, fields: object) =>
    namedEvent(`response.${type}`, { output_index: index, ...fields });
  const closeItem = (phase = 'commentary') => {
    if (!open) return '';
    const { text, ...item } = open;
    open = undefined;
    const rest =
      item.type === 'reasoning'
        ? { summary: [{ type: 'summary_text', text }], encrypted_content: sign(model, text) }
        : {
            role: 'assistant',
            status: 'completed',
            phase,
            content: [{ type: 'output_text', text, annotations: [] }],
          };
    return event('output_item.done', { item: { ...item, ...rest } });
  };
  const extend = (type: string, name: string, delta: string) => {
    let events = '';
    if (open?.type !== type) {
      events = closeItem();
      index++;
      open = { type, id: `${type === 'reasoning' ? 'rs' : 'msg'}_${randomUUID()}`, text: '' };
      events += event('output_item.added', { item: { type, id: open.id } });
    }
    open.text += delta;
    return events + event(name, { item_id: open.id, delta });
  };
  return {
    start: () => namedEvent('response.created', { response: { model, status: 'in_progress' } }),
    reasoning: (chunk) => extend('reasoning', 'reasoning_summary_text.delta', chunk),
    text: (chunk) => extend('message', 'output_text.delta', chunk),
    call(call) {
      const closing = closeItem();
      index++;
      const item = {
        type: 'function_call',
        id: `fc_${randomUUID()}`,
        call_id: call.id,
        name: call.name,
      };
      return [
        closing,
        event('output_item.added', { item: { ...item, arguments: '' } }),
        ...halves(call.arguments).map((delta) => event('function_call_arguments.delta', { delta })),
        event('output_item.done', { item: { ...item, arguments: call.arguments } }),
      ].join('');
    },
    finish: (outcome) => closeItem('final_answer') + lastEvent(outcome),
    error: (message) =>
      namedEvent('response.failed', { response: { error: { code: 'server_error', message } } }),
  };
}

function lastEvent({ finish, usage }: Outcome): string {
  const status = finish === 'stop' ? 'completed' : 'incomplete';
  const reason = finish === 'length' ? 'max_output_tokens' : 'content_filter';
  const response = {
    status,
    error: null,
    incomplete_details: finish === 'stop' ? null : { reason },
    usage: usage && {
      input_tokens: usage.inputTokens,
      input_tokens_details: {
        cached_tokens: usage.cachedTokens,
        cache_write_tokens: usage.cacheWriteTokens,
      },
      output_tokens: usage.outputTokens,
    },
  };
  return namedEvent(`response.${status}`, { response });
}

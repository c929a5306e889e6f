import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { toBlock } from '../prefix.ts';
import type { Block, FakeMessage, RequestView } from '../request.ts';
import { anyObject, cacheControl, filledText, parseBody, refuseIf } from '../rules.ts';
import { sign } from './wire.ts';

const callId = z.string().regex(/^[\w-]+$/);
const textBlock = z.strictObject({
  type: z.literal('text'),
  text: filledText,
  cache_control: cacheControl,
});
const userBlock = z.discriminatedUnion('type', [
  textBlock,
  z.strictObject({
    type: z.literal('image'),
    source: z.object({
      type: z.literal('base64'),
      media_type: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
      data: filledText,
    }),
  }),
  z.strictObject({
    type: z.literal('tool_result'),
    tool_use_id: callId,
    content: filledText,
    is_error: z.boolean().optional(),
    cache_control: cacheControl,
  }),
]);
const assistantBlock = z.discriminatedUnion('type', [
  textBlock,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.strictObject({ type: z.literal('tool_use'), id: callId, name: z.string(), input: anyObject }),
]);
const messageSchema = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('user'), content: z.array(userBlock).min(1) }),
  z.strictObject({ role: z.literal('assistant'), content: z.array(assistantBlock).min(1) }),
]);
const bodySchema = z.strictObject({
  model: z.string().min(1),
  stream: z.boolean().default(false),
  max_tokens: z.int().positive(),
  temperature: z.number().min(0).max(1).optional(),
  thinking: z
    .object({
      type: z.literal('adaptive'),
      block_binding: z.object({ prefix_mismatch_behavior: z.string() }).optional(),
    })
    .optional(),
  system: z.array(textBlock).default([]),
  tools: z
    .array(z.strictObject({ name: z.string(), description: z.string(), input_schema: anyObject }))
    .default([]),
  messages: z.array(anyObject).min(1),
});

/** Two halves: one for the thinking itself, and one that binds it to the history before it. */
export function thinkingSignature(model: string, history: Block[], thinking: string): string {
  return `${sign(model, thinking)}.${sign(model, history.map(({ json }) => json).join())}`;
}

export function readAnthropicRequest(sent: unknown, headers: IncomingHttpHeaders): RequestView {
  const { model, stream, thinking, ...body } = parseBody(bodySchema, sent);
  refuseIf(!headers['anthropic-version'], 'anthropic-version: header is required');
  refuseIf(
    thinking && body.temperature !== undefined,
    '`temperature` may not be set with thinking.',
  );
  const hasBeta = String(headers['anthropic-beta']).includes('thinking-binding-controls');
  refuseIf(
    thinking?.block_binding && !hasBeta,
    'thinking.block_binding: Extra inputs are not permitted',
  );
  const dropsUnbound = thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';

  const tools = body.tools.map(({ input_schema: inputSchema, ...tool }) => ({
    ...tool,
    inputSchema,
  }));
  const system = body.system.map(({ text }) => text).join('');
  const blocks = [toBlock(tools), toBlock(body.system)];
  const messages = body.messages.flatMap((item) => {
    const message = parseBody(messageSchema, item);
    for (const block of message.content) {
      refuseIf(
        block.type === 'tool_use' && tools.length === 0,
        'Requests with `tool_use` must define `tools`.',
      );
      if (block.type !== 'thinking') continue;
      const valid = dropsUnbound
        ? block.signature.startsWith(sign(model, block.thinking))
        : block.signature === thinkingSignature(model, blocks, block.thinking);
      refuseIf(!valid, 'Invalid `signature` in `thinking` block');
    }
    const neutral =
      message.role === 'user' ? fromUser(message.content) : [fromAssistant(message.content)];
    blocks.push(toBlock(item, neutral.at(-1)));
    return neutral;
  });
  return { model, stream, system, tools, messages, blocks };
}

function fromUser(content: z.infer<typeof userBlock>[]): FakeMessage[] {
  const results = content.filter((block) => block.type === 'tool_result');
  const rest = content.slice(results.length);
  refuseIf(
    rest.some(({ type }) => type === 'tool_result'),
    '`tool_result` blocks must come first.',
  );
  const messages = results.map((block): FakeMessage => ({
    role: 'tool',
    callId: block.tool_use_id,
    text: block.content,
  }));
  if (rest.length === 0) return messages;
  const images = rest
    .filter((block) => block.type === 'image')
    .map(({ source }) => ({ mediaType: source.media_type, base64: source.data }));
  return [...messages, { role: 'user', text: textOf(rest), images }];
}

function fromAssistant(content: z.infer<typeof assistantBlock>[]): FakeMessage {
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
  const reasoning = content.find((block) => block.type === 'thinking')?.thinking;
  return { role: 'assistant', text: textOf(content), reasoning, calls };
}

function textOf(content: { type: string; text?: string }[]): string {
  return content.map(({ text = '' }) => text).join('');
}

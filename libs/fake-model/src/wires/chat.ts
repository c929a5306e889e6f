import { randomUUID } from 'node:crypto';
import type { FakeRequest } from '../request.ts';
import { isRecord, Refusal } from '../rules.ts';
import type { FakeUsage } from '../turns.ts';
import { readChatRequest } from './chat-request.ts';
import { openAiBasics } from './openai.ts';
import {
  type Context,
  dataEvent,
  type Encoder,
  halves,
  type Outcome,
  sign,
  type Wire,
} from './wire.ts';

/** Each reply has its own, as with real providers. Some clients merge messages that share one. */
const newId = () => `chatcmpl-${randomUUID()}`;
const CREATED = 1_800_000_000;

export const chatWire: Wire = {
  ...openAiBasics,
  name: 'chat',
  path: /^\/v1\/chat\/completions$/,
  read: (body, _, context) => readChatRequest(body, context),
  encoder,
  tooLong(tokens, limit, { dialect }) {
    if (dialect === 'kimi') return new Refusal(`Your request exceeded model token limit: ${limit}`);
    if (dialect === 'minimax') return new Refusal('invalid params, context window exceeds limit');
    const message = `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens.`;
    return new Refusal(message, 400, dialect === 'openai' ? 'context_length_exceeded' : undefined);
  },
  whole({ model }, outcome) {
    const calls = outcome.calls.map(({ id, ...call }) => ({
      id,
      type: 'function',
      function: call,
    }));
    const message = {
      role: 'assistant',
      content: outcome.text || null,
      reasoning_content: outcome.reasoning || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    const choices = [{ index: 0, message, finish_reason: finishReason(outcome) }];
    const usage = outcome.usage ? usageBody(outcome.usage) : undefined;
    return { id: newId(), object: 'chat.completion', created: CREATED, model, choices, usage };
  },
};

function encoder({ model, body }: FakeRequest, { dialect }: Context): Encoder {
  const head = `data: {"id":"${newId()}","object":"chat.completion.chunk","created":${CREATED},"model":${JSON.stringify(model)},"choices":`;
  const delta = (fields: object, finish = 'null') =>
    `${head}[{"index":0,"delta":${JSON.stringify(fields)},"finish_reason":${finish}}]}\n\n`;
  const detail = (fields: object) => [{ type: 'reasoning.text', ...fields, index: 0 }];
  let thought = '';
  const endThought = () => {
    const whole = thought;
    thought = '';
    if (whole && dialect === 'minimax') return delta({ content: '</think>\n\n' });
    if (!whole || dialect !== 'openrouter') return '';
    return delta({ reasoning_details: detail({ signature: sign(model, whole) }) });
  };
  return {
    start: () => delta({ role: 'assistant', content: '' }),
    reasoning(text) {
      const opening = thought ? '' : '<think>';
      thought += text;
      if (dialect === 'minimax') return delta({ content: opening + text });
      if (dialect !== 'openrouter') return delta({ reasoning_content: text });
      return delta({ reasoning: text, reasoning_details: detail({ text }) });
    },
    text: (content) => endThought() + delta({ content }),
    call({ id, name, arguments: text }, index) {
      if (dialect === 'gemini') {
        // This route sends whole calls with no index, and signs the first.
        const google = { thought_signature: sign(model, name) };
        const call = { id, type: 'function', function: { name, arguments: text } };
        return delta({ tool_calls: [index === 0 ? { ...call, extra_content: { google } } : call] });
      }
      const opening = { index, id, type: 'function', function: { name, arguments: '' } };
      const rest = halves(text).map((piece) => ({ index, function: { arguments: piece } }));
      return (
        endThought() + [opening, ...rest].map((call) => delta({ tool_calls: [call] })).join('')
      );
    },
    finish(outcome) {
      const asked =
        isRecord(body) && isRecord(body.stream_options) && body.stream_options.include_usage;
      const usage = asked && outcome.usage ? JSON.stringify(usageBody(outcome.usage, dialect)) : '';
      const last = delta({}, `"${finishReason(outcome)}"`);
      return `${endThought()}${last}${usage ? `${head}[],"usage":${usage}}\n\n` : ''}data: [DONE]\n\n`;
    },
    error: (message) => dataEvent(openAiBasics.errorBody(new Refusal(message, 500))),
  };
}

function finishReason({ finish, calls }: Outcome): string {
  if (finish === 'stop') return calls.length > 0 ? 'tool_calls' : 'stop';
  return finish === 'length' ? 'length' : 'content_filter';
}

function usageBody(usage: FakeUsage, dialect?: Context['dialect']) {
  const { inputTokens, cachedTokens, cacheWriteTokens, outputTokens } = usage;
  const counts = {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  if (dialect === 'deepseek') return { ...counts, prompt_cache_hit_tokens: cachedTokens };
  if (dialect === 'kimi') return { ...counts, cached_tokens: cachedTokens };
  const details = { cached_tokens: cachedTokens, cache_write_tokens: cacheWriteTokens };
  return { ...counts, prompt_tokens_details: details };
}

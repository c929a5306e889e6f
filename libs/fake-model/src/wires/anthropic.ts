import type { FakeRequest } from '../request.ts';
import { Refusal } from '../rules.ts';
import { readAnthropicRequest, thinkingSignature } from './anthropic-request.ts';
import { type Encoder, halves, namedEvent, type Outcome, type Wire } from './wire.ts';

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const anthropicWire: Wire = {
  name: 'anthropic',
  path: /^\/v1\/messages(\?|$)/,
  callIdPrefix: 'toolu_',
  apiKey: (headers) => headers['x-api-key'],
  wrongKey: () => new Refusal('invalid x-api-key', 401),
  tooLong: (tokens, limit) =>
    new Refusal(`prompt is too long: ${tokens} tokens > ${limit} maximum`),
  errorBody: ({ status, message }) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),
  read: (body, { headers }) => readAnthropicRequest(body, headers),
  encoder,
};

function encoder(request: FakeRequest): Encoder {
  let [index, open, thought] = [-1, '', ''];
  const delta = (type: string, fields: object) =>
    namedEvent('content_block_delta', { index, delta: { type, ...fields } });
  const closeBlock = () => {
    if (!open) return '';
    const signature =
      open === 'thinking' && thinkingSignature(request.model, request.blocks, thought);
    return (
      (signature ? delta('signature_delta', { signature }) : '') +
      namedEvent('content_block_stop', { index })
    );
  };
  const openBlock = (type: string, fields: object) => {
    if (open === type && type !== 'tool_use') return '';
    const closing = closeBlock();
    open = type;
    return (
      closing +
      namedEvent('content_block_start', { index: ++index, content_block: { type, ...fields } })
    );
  };
  const message = {
    id: 'msg_fake',
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [],
  };
  return {
    start: () =>
      namedEvent('message_start', {
        message: { ...message, usage: { input_tokens: 0, output_tokens: 0 } },
      }) + namedEvent('ping'),
    reasoning(thinking) {
      thought += thinking;
      return (
        openBlock('thinking', { thinking: '', signature: '' }) +
        delta('thinking_delta', { thinking })
      );
    },
    text: (text) => openBlock('text', { text: '' }) + delta('text_delta', { text }),
    call: ({ id, name, arguments: text }) =>
      openBlock('tool_use', { id, name, input: {} }) +
      halves(text)
        .map((piece) => delta('input_json_delta', { partial_json: piece }))
        .join(''),
    finish: (outcome) => closeBlock() + messageDelta(outcome) + namedEvent('message_stop'),
    error: (text) => namedEvent('error', { error: { type: 'overloaded_error', message: text } }),
  };
}

function messageDelta({ finish, calls, usage }: Outcome): string {
  const reasons = {
    stop: calls.length > 0 ? 'tool_use' : 'end_turn',
    length: 'max_tokens',
    filtered: 'refusal',
  };
  return namedEvent('message_delta', {
    delta: { stop_reason: reasons[finish], stop_sequence: null },
    usage: usage
      ? {
          input_tokens: usage.inputTokens - usage.cachedTokens - usage.cacheWriteTokens,
          cache_read_input_tokens: usage.cachedTokens,
          cache_creation_input_tokens: usage.cacheWriteTokens,
          output_tokens: usage.outputTokens,
        }
      : {},
  });
}

import type { ModelMessage, ModelRequest } from './chat-model.ts';

const IMAGE_TOKENS = 1_600;
const MESSAGE_TOKENS = 4;

/** Needs no tokenizer, and leans towards too many, so that a window is not overfilled. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let afterDigit = false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const digit = code >= 48 && code <= 57;
    // A switch between letters and digits starts a new token, which makes ids and hashes dear.
    if (digit !== afterDigit) tokens += 0.6;
    afterDigit = digit;
    if (code >= 97 && code <= 122) tokens += 0.25;
    else if (code === 32) tokens += 0.15;
    else if (digit) tokens += 0.4;
    else tokens += code < 0x800 ? 0.55 : 1;
  }
  return Math.ceil(tokens);
}

export function estimateRequestTokens(request: Omit<ModelRequest, 'cacheKey'>): number {
  const fixed = estimateTokens(request.system) + estimateTokens(JSON.stringify(request.tools));
  return request.messages.reduce((sum, message) => sum + estimateMessageTokens(message), fixed);
}

export function estimateMessageTokens(message: ModelMessage): number {
  const text = MESSAGE_TOKENS + estimateTokens(message.text);
  if (message.role === 'tool') return text;
  if (message.role === 'user') return text + (message.images?.length ?? 0) * IMAGE_TOKENS;
  return message.calls.reduce(
    (sum, call) => sum + MESSAGE_TOKENS + estimateTokens(call.name + call.arguments),
    text,
  );
}

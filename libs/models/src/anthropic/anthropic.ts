import { ChatAnthropic } from '@langchain/anthropic';
import type { Settings } from '../endpoint.ts';
import { brokenStream } from '../failures.ts';
import { ModelError } from '../model-error.ts';
import type { Wire } from '../wire.ts';
import { toMessages } from './messages.ts';
import { AnthropicReader } from './reader.ts';
import { relay } from './relay.ts';

const THINKING = {
  type: 'adaptive',
  display: 'summarized',
  // A block holds only after the history that it was made in. Without this, changing an agent's
  // instructions or tools would make every later request in its conversations fail.
  block_binding: { prefix_mismatch_behavior: 'drop_block' },
} as const;
const THINKING_BETA = 'thinking-binding-controls-2026-08-01';

export const anthropicWire: Wire = async (attempt, prompt, reply) => {
  const { settings } = attempt;
  const connection = new AbortController();
  const transport = relay({
    ...attempt,
    signal: AbortSignal.any([attempt.signal, connection.signal]),
  });
  const reader = new AnthropicReader(settings, reply);
  const tools = prompt.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }));
  const model = chatAnthropic(settings, transport.fetch);
  const options = { tools: tools.length > 0 ? tools : undefined };
  try {
    // `stream()` would send the conversation to LangSmith whenever the environment asks for it.
    // oxlint-disable-next-line no-underscore-dangle
    for await (const { message } of model._streamResponseChunks(toMessages(prompt), options)) {
      reader.read(message);
    }
  } catch (error) {
    connection.abort();
    if (error instanceof ModelError) throw error;
    throw Object.assign(brokenStream(settings, 'could not be read'), { cause: error });
  }
  await transport.outcome();
};

function chatAnthropic(settings: Settings, fetch: typeof globalThis.fetch): ChatAnthropic {
  const { model, preset, temperature } = settings;
  return new ChatAnthropic({
    model,
    temperature,
    maxTokens: settings.maxOutputTokens,
    maxRetries: 0,
    // The relay supplies both. Left out, they would be looked for in the environment.
    apiKey: 'unused',
    anthropicApiUrl: settings.baseUrl.origin,
    clientOptions: { fetch, logLevel: 'off', streamIdleTimeout: null, openTelemetry: false },
    ...(preset.thinks?.test(model) && { thinking: THINKING, betas: [THINKING_BETA] }),
  });
}

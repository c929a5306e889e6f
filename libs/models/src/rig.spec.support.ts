import { startFakeModel } from '#libs/fake-model';
import { Outbound } from '#libs/outbound';
import { createChatModel } from './index.ts';

export const API_KEY = 'sk-test-0123456789abcdef';

/** One provider for each wire, with a model that reasons. */
export const WIRES = [
  { provider: 'openai-compatible', model: 'some-model' },
  { provider: 'openai-responses', model: 'gpt-5.4' },
  { provider: 'anthropic', model: 'claude-sonnet-5' },
  { provider: 'gemini', model: 'gemini-3.5-flash' },
];

export const cardTool = {
  name: 'card_create',
  description: 'Creates a card.',
  inputSchema: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
};

export const outbound = new Outbound({ allowHosts: [] });
const fakes = [];
afterEach(() => Promise.all(fakes.splice(0).map((fake) => fake.stop())));
afterAll(() => outbound.close());

export function modelAt(baseUrl, endpoint) {
  const defaults = {
    ...WIRES[0],
    baseUrl,
    apiKey: API_KEY,
    trusted: true,
    temperature: null,
    maxOutputTokens: null,
    timeoutSeconds: null,
    contextWindow: null,
    acceptsImages: null,
    prices: null,
  };
  return createChatModel({ ...defaults, ...endpoint }, outbound);
}

/** Keeps a history as the agent loop does: stored as JSON, with a result for every call. */
export function conversation(model) {
  const chat = {
    system: 'You plan launches.',
    tools: [cardTool],
    messages: [],
    cacheKey: 'conversation-1',
    streamed: { text: [], reasoning: [] },
    async ask(text, options = {}) {
      if (text !== undefined) chat.messages.push({ role: 'user', text, images: options.images });
      const reply = await (options.model ?? model).reply(chat, {
        signal: options.signal ?? new AbortController().signal,
        onText: options.onText ?? ((chunk) => chat.streamed.text.push(chunk)),
        onReasoning: (chunk) => chat.streamed.reasoning.push(chunk),
      });
      const { calls, replay } = reply;
      chat.messages.push(
        JSON.parse(JSON.stringify({ role: 'assistant', text: reply.text, calls, replay })),
        ...calls.map(({ id, name }) => ({
          role: 'tool',
          callId: id,
          name,
          text: 'Done',
          isError: false,
        })),
      );
      return reply;
    },
  };
  return chat;
}

export async function rig(endpoint = {}, options = {}) {
  const fake = await startFakeModel({ apiKey: API_KEY, ...options });
  fakes.push(fake);
  const model = modelAt(fake.url, endpoint);
  return { fake, model, chat: conversation(model) };
}

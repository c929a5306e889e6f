import { geminiWire } from './gemini/gemini.ts';
import { chatWire } from './openai/chat.ts';
import { responsesWire } from './openai/responses.ts';
import type { Provider } from './providers.ts';
import type { Wire } from './wire.ts';

export const wires: Record<Provider['wire'], Wire> = {
  chat: chatWire,
  responses: responsesWire,
  gemini: geminiWire,
  // LangChain is slow to load and large, so only a process that uses it pays for it.
  anthropic: async (...call) => (await import('./anthropic/anthropic.ts')).anthropicWire(...call),
};

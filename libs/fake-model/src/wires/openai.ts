import { z } from 'zod';
import { Refusal } from '../rules.ts';
import type { Wire } from './wire.ts';

/** What Chat Completions and Responses have in common. */
export const openAiBasics = {
  callIdPrefix: 'call_',
  apiKey: (headers) => headers.authorization?.replace(/^Bearer /, ''),
  wrongKey: (given) => new Refusal(`Incorrect API key provided: ${given}.`, 401, 'invalid_api_key'),
  errorBody: ({ message, status, code = null }) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', code },
  }),
} satisfies Partial<Wire>;

export const imageUrl = z
  .string()
  .regex(/^data:image\/(png|jpeg|gif|webp);base64,./)
  .transform((url) => ({
    mediaType: url.slice('data:'.length, url.indexOf(';')),
    base64: url.slice(url.indexOf(',') + 1),
  }));

import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Image } from '../chat-model.ts';
import { type Settings, urlFor } from '../endpoint.ts';
import type { Post } from '../event-stream.ts';
import type { JsonObject } from '../json.ts';
import type { Prompt } from '../prompt.ts';

/** A count that is missing or makes no sense is unknown, and no reason to lose the answer. */
export const tokenCount = z.int().nonnegative().nullish().catch(null);

export const cacheCounts = z
  .object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount })
  .nullish();

/** Adds what Chat Completions and Responses have in common to the fields of either. */
export function openAiPost(
  settings: Settings,
  prompt: Prompt,
  path: string,
  fields: JsonObject,
): Post {
  const { apiKey, model, preset, temperature } = settings;
  // Hashed, since the field takes 64 characters at most and the provider needs none of our ids.
  const cacheKey = preset.sendsCacheKey ? hash('sha256', prompt.cacheKey) : undefined;
  return {
    url: urlFor(settings, path),
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    body: JSON.stringify({
      model,
      stream: true,
      temperature,
      prompt_cache_key: cacheKey,
      ...preset.extraBody,
      ...fields,
    }),
  };
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`;
}

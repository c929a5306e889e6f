import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError, clip, hasCode, type WebHit } from '#libs/contracts';
import { type Bounds, Exchange } from './exchange.ts';
import type { Endpoint } from './service-rules.ts';

const MAX_HITS = 8;
const SNIPPET_LENGTH = 400;
const BRAVE_MAX_WORDS = 50;
/** Brave counts requests by the second, and a model's searches come together. */
const BRAVE_WAIT_MS = 1100;
const BRAVE_ATTEMPTS = 5;

const words = z.string().catch('');
const searxngAnswer = z.object({
  results: z.array(z.object({ url: words, title: words, content: words })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});
/** It has no `web` when nothing was found. */
const braveAnswer = z.object({
  type: z.literal('search'),
  web: z
    .object({ results: z.array(z.object({ url: words, title: words, description: words })) })
    .nullish(),
});
const SEARXNG_HINTS = {
  403: 'Add json to search.formats in its settings.yml.',
  429: 'Its limiter refused. Turn that off, or let this server through it.',
};

@Injectable()
export class WebSearch {
  constructor(private readonly exchange: Exchange) {}

  async search(endpoint: Endpoint, query: string, signal: AbortSignal): Promise<WebHit[]> {
    const bounds = { signal, timeoutMs: 20_000, maxBytes: 5 * 2 ** 20 };
    const hits = await (endpoint.provider === 'BRAVE'
      ? this.brave(endpoint, query, bounds)
      : this.searxng(endpoint, query, bounds));
    return hits
      .filter(({ url }) => /^https?:\/\//.test(url))
      .slice(0, MAX_HITS)
      .map((hit) => ({ ...hit, snippet: clip(hit.snippet, SNIPPET_LENGTH) }));
  }

  private async searxng(endpoint: Endpoint, query: string, bounds: Bounds): Promise<WebHit[]> {
    // A word that starts with ! would hand the query to a site of the model's choosing.
    const q = query.replaceAll(/(?<=^|[\s\p{Cc}])!+/gu, '');
    const path = `/search?${new URLSearchParams({ q, format: 'json' }).toString()}`;
    const request = { path, answer: searxngAnswer, hints: SEARXNG_HINTS };
    const answer = await this.exchange.json(endpoint, request, bounds);
    const failures = answer.unresponsive_engines.map((failure) => failure.join(': '));
    if (answer.results.length === 0 && failures.length > 0) {
      throw new AppError('INVALID', `No results, and engines failed: ${failures.join('; ')}.`);
    }
    return answer.results.map(({ title, url, content }) => ({ title, url, snippet: content }));
  }

  private async brave(endpoint: Endpoint, q: string, bounds: Bounds): Promise<WebHit[]> {
    if (q.split(/\s+/).length > BRAVE_MAX_WORDS) {
      throw new AppError('INVALID', `query: Use at most ${BRAVE_MAX_WORDS} words.`);
    }
    const query = new URLSearchParams({ q, count: `${MAX_HITS}`, text_decorations: 'false' });
    const request = {
      path: `/web/search?${query.toString()}`,
      headers: { 'x-subscription-token': endpoint.key ?? '' },
      answer: braveAnswer,
    };
    for (let attempt = 1; ; attempt++) {
      try {
        const results = (await this.exchange.json(endpoint, request, bounds)).web?.results ?? [];
        return results.map(({ title, url, description }) => ({ title, url, snippet: description }));
      } catch (error) {
        if (!hasCode(error, 'RATE_LIMITED') || attempt === BRAVE_ATTEMPTS) throw error;
        await sleep(BRAVE_WAIT_MS);
      }
    }
  }
}

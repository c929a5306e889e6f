import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError, clip, type Input, type searchTraces, spanKeys } from '#libs/contracts';
import { Outbound } from '#libs/outbound';
import { InjectSettings, Log } from '#libs/runtime';
import { readSpans } from '../otlp/read-spans.ts';
import type { Settings } from '../settings.ts';
import type { StoredSpan } from '../spans/packing.ts';
import { inOrder } from '../spans/span-store.ts';

const TRACE_TIMEOUT_MS = 8000;
const SEARCH_TIMEOUT_MS = 25_000;
const MAX_MATCHES = 500;
const DAY_SECONDS = 86_400;

/** A trace that Tempo does not have is an empty one. */
const traceReply = z.object({ trace: z.looseObject({}).default({}) });
const searchReply = z.object({
  traces: z.array(z.object({ traceID: z.hex().max(32) })).default([]),
});

/** Reads from Tempo, which holds every team's spans: the caller checks who may see what it gives. */
@Injectable()
export class Tempo {
  constructor(
    private readonly outbound: Outbound,
    private readonly log: Log,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  get configured(): boolean {
    return this.settings.ROOKERY_TEMPO_URL !== undefined;
  }

  async trace(traceId: string): Promise<StoredSpan[]> {
    const { trace } = await this.get(`/api/v2/traces/${traceId}`, traceReply, TRACE_TIMEOUT_MS);
    return inOrder((await readSpans(trace, 'base64')).spans);
  }

  /** Gives trace ids. The team is named so that others' traces take no places, but a query can undo that. */
  async search(teamId: string, { query, from, to }: Input<typeof searchTraces>): Promise<string[]> {
    const end = Math.ceil((to ? Date.parse(to) : Date.now()) / 1000);
    const parameters = new URLSearchParams({
      q: `(${query}) && ({ span.${spanKeys.teamId} = "${teamId}" })`,
      start: String(from ? Math.floor(Date.parse(from) / 1000) : end - DAY_SECONDS),
      end: String(end),
      limit: String(MAX_MATCHES),
    });
    const { traces } = await this.get(
      `/api/search?${parameters.toString()}`,
      searchReply,
      SEARCH_TIMEOUT_MS,
    );
    // Tempo drops an id's leading zeros.
    return traces.map(({ traceID }) => traceID.padStart(32, '0'));
  }

  private async get<Reply>(
    path: string,
    reply: z.ZodType<Reply>,
    timeoutMs: number,
  ): Promise<Reply> {
    const { ROOKERY_TEMPO_URL: url, ROOKERY_TEMPO_HEADERS: headers } = this.settings;
    if (!url)
      throw new AppError('INVALID', 'TraceQL needs Tempo. The operator sets ROOKERY_TEMPO_URL.');
    try {
      const { statusCode, body } = await this.outbound.request(url + path, {
        trusted: true,
        headers: { ...headers, accept: 'application/json' },
        signal: AbortSignal.timeout(timeoutMs),
      });
      const text = await body.text();
      if (statusCode === 400)
        throw new AppError('INVALID', `Tempo refused this: ${clip(text.trim(), 500)}`);
      if (statusCode !== 200) throw new Error(`Tempo answered ${statusCode}.`);
      return reply.parse(JSON.parse(text));
    } catch (err) {
      if (err instanceof AppError) throw err;
      this.log.warn({ err }, 'cannot read from Tempo');
      throw new AppError('UNAVAILABLE', 'Tempo is not answering. Try again in a moment.', {
        cause: err,
      });
    }
  }
}

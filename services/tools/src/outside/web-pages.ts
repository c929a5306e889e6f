import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { AppError, type Call, clip, type fetchPage, type Output } from '#libs/contracts';
import { HEAD_BYTES, isText, mediaTypeOf, type Problem, readDocument } from '#libs/documents';
import { Exchange } from './exchange.ts';

type Page = { url: string; text: string; truncated?: boolean };

const PAGE_LENGTH = 12_000;
const BOUNDS = { timeoutMs: 30_000, maxBytes: 25 * 2 ** 20 };
const ACCEPT = 'text/html, text/markdown, application/pdf;q=0.9, */*;q=0.8';
const KEPT = { maxSize: 20_000_000, ttl: 900_000 };
const AT_ONCE = 16;

const PROBLEMS: Record<Problem, string> = {
  UNSUPPORTED: 'is not a page, text, PDF or Office document',
  CORRUPT: 'is damaged, and cannot be read',
  ENCRYPTED: 'needs a password',
  TOO_LARGE: 'is too large to read',
  TOO_SLOW: 'took too long to read',
  NO_TEXT: 'has no text. It may be a scan, or a page that only a browser can draw',
};

@Injectable()
export class WebPages {
  /** So that the later pages of a text come from the same copy as its first. */
  private beingRead: LRUCache<string, Page> | undefined;
  private readonly inTurn = pLimit(AT_ONCE);

  constructor(private readonly exchange: Exchange) {}

  async fetch({ actor, input, signal }: Call<typeof fetchPage>): Promise<Output<typeof fetchPage>> {
    const offset = input.offset ?? 0;
    const key = `${actor.userId} ${input.url}`;
    const page =
      (offset > 0 && this.beingRead?.get(key)) ||
      (await this.inTurn(() => this.load(input.url, signal)));
    const { url, text: whole } = page;
    if (offset >= whole.length) {
      throw new AppError('INVALID', `offset: The text has only ${whole.length} characters.`);
    }
    const text = clip(whole.slice(offset), PAGE_LENGTH);
    const next = offset + text.length;
    if (next >= whole.length)
      return { url, text, next: null, truncated: page.truncated || undefined };
    await this.keep(key, page);
    return { url, text, next };
  }

  private async keep(key: string, page: Page): Promise<void> {
    // Node fails if this is imported at start-up, while Apollo requires it.
    const { LRUCache } = await import('lru-cache');
    this.beingRead ??= new LRUCache(KEPT);
    this.beingRead.set(key, page, { size: page.text.length });
  }

  private async load(address: string, signal: AbortSignal): Promise<Page> {
    const request = { trusted: false, headers: { accept: ACCEPT } };
    const response = await this.exchange.send(address, request, { ...BOUNDS, signal });
    const { statusCode, bytes, url } = response;
    if (statusCode >= 300) {
      const status = `${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim();
      throw new AppError('INVALID', `${url.host} answered ${status}.`);
    }
    const declared = String(response.headers['content-type'] ?? 'text/html').toLowerCase();
    const reading = await readDocument({
      mediaType: await typeOf(declared, bytes, url),
      sizeBytes: bytes.length,
      open: () => Readable.from([bytes]),
      origin: { url: url.href, charset: /charset="?([\w-]+)/.exec(declared)?.[1] },
    });
    if ('text' in reading && reading.text.trim()) {
      return { url: url.href, text: reading.text, truncated: reading.truncated };
    }
    const problem = 'problem' in reading ? reading.problem : 'NO_TEXT';
    throw new AppError('INVALID', `What ${url.host} sent ${PROBLEMS[problem]}.`);
  }
}

/** Servers often call a document a byte stream, so they are only believed about the kind of text. */
async function typeOf(declared: string, bytes: Buffer, url: URL): Promise<string> {
  const found = await mediaTypeOf(bytes.subarray(0, HEAD_BYTES), url.pathname);
  const claimed = declared.replace(/\s*[;,].*/, '');
  return isText(claimed) && (isText(found) || found === 'application/octet-stream')
    ? claimed
    : found;
}

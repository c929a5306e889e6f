import { hash } from 'node:crypto';
import type { Block, FakeMessage, RequestView } from './request.ts';

const CACHE_MARK = /,"cache_control":\{[^{}]*\}/g;
const IMAGE_TOKENS = 1_000;
const MAX_CACHE_ENTRIES = 10_000;

/** `message` is the neutral form of `value`, and tells which of its bytes are images. */
export function toBlock(value: unknown, message?: FakeMessage): Block {
  const sent = JSON.stringify(value ?? null);
  const marks = sent.match(CACHE_MARK)?.length ?? 0;
  const json = marks > 0 ? sent.replace(CACHE_MARK, '') : sent;
  const images = message?.role === 'user' ? message.images : [];
  const textBytes = images.reduce((sum, it) => sum - it.base64.length, Buffer.byteLength(json));
  return { json, marks, tokens: Math.ceil(textBytes / 4) + images.length * IMAGE_TOKENS };
}

export function countTokens(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + block.tokens, 0);
}

/** The first part of `earlier` that `later` does not repeat exactly, or null if there is none. */
export function firstDifference(
  earlier: RequestView,
  later: RequestView,
): { earlier: string; later: string | undefined } | null {
  if (earlier.model !== later.model) return { earlier: earlier.model, later: later.model };
  for (const [index, { json }] of earlier.blocks.entries()) {
    const repeated = later.blocks[index]?.json;
    if (json !== repeated) return { earlier: json, later: repeated };
  }
  return null;
}

/** Whether `later` starts with the tools, system text and messages of `earlier`, marks aside. */
export function extendsRequest(earlier: RequestView, later: RequestView): boolean {
  return firstDifference(earlier, later) === null;
}

/** As strict as the strictest provider: a hit must end where an earlier request stored one. */
export class PrefixCache {
  readonly #stored = new Set<string>();

  /** With `marksOnly`, prefixes are stored at cache marks; otherwise at the request's end. */
  use({ model, blocks }: RequestView, marksOnly: boolean) {
    const reach = marksOnly ? blocks.findLastIndex((block) => block.marks > 0) + 1 : blocks.length;
    let [prefix, tokens, cachedTokens] = [model, 0, 0];
    for (const [index, block] of blocks.slice(0, reach).entries()) {
      prefix = hash('sha256', prefix + block.json);
      tokens += block.tokens;
      if (this.#stored.has(prefix)) cachedTokens = tokens;
      if (marksOnly ? block.marks > 0 : index === reach - 1) remember(this.#stored, prefix);
    }
    return { cachedTokens, cacheWriteTokens: marksOnly ? tokens - cachedTokens : 0 };
  }
}

function remember(stored: Set<string>, prefix: string): void {
  stored.add(prefix);
  const [oldest] = stored;
  if (oldest && stored.size > MAX_CACHE_ENTRIES) stored.delete(oldest);
}

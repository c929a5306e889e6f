import type { RequestPart } from '#libs/contracts';
import { estimateMessageTokens, estimateTokens, type ModelMessage } from '#libs/models';
import type { Setup } from '../loop/ports.ts';
import { type LoggedRound, messagesOf } from './rounds.ts';

export type Entry = RequestPart['entries'][number];

export function afterSnapshot(round: LoggedRound): ModelMessage[] {
  return messagesOf(round).slice(round.snapshot.length > 0 ? 1 : 0);
}

/** Where the messages begin that came after the model last spoke. */
export function batchStart(messages: ModelMessage[]): number {
  return messages.findLastIndex(({ role }) => role === 'assistant') + 1;
}

/** A request's parts in the order that a cache reads them, each with an estimate of its tokens. */
export function splitRequest(round: LoggedRound, { system, tools }: Setup): RequestPart[] {
  const { snapshot } = round;
  const messages = afterSnapshot(round);
  const start = batchStart(messages);
  const entries = messages.map(messageEntry);
  const parts: [RequestPart['kind'], Entry[]][] = [
    ['TOOLS', tools.map((tool) => textEntry(tool.name, JSON.stringify(tool)))],
    ['SYSTEM', [textEntry('system', system)]],
    ['SNAPSHOT', snapshot.map(({ source, text }) => textEntry(source, text))],
    ['HISTORY', entries.slice(0, start)],
    ['BATCH', entries.slice(start)],
  ];
  return parts.map(([kind, held]) => ({ kind, entries: held, tokens: tokensOf(held) }));
}

/** Providers count only the whole, so that is shared out in proportion to the estimates. */
export function shareOut(parts: RequestPart[], inputTokens: number): RequestPart[] {
  const scale = inputTokens / tokensOf(parts);
  let estimated = 0;
  const scaled = (entry: Entry) => {
    const from = Math.round(estimated * scale);
    estimated += entry.tokens;
    return { ...entry, tokens: Math.round(estimated * scale) - from };
  };
  return parts.map(({ kind, entries }) => {
    const held = entries.map(scaled);
    return { kind, entries: held, tokens: tokensOf(held) };
  });
}

function tokensOf(counted: { tokens: number }[]): number {
  return counted.reduce((sum, { tokens }) => sum + tokens, 0);
}

function textEntry(label: string, text: string): Entry {
  return { label, text, tokens: estimateTokens(text) };
}

function messageEntry(message: ModelMessage): Entry {
  const tokens = estimateMessageTokens(message);
  if (message.role === 'tool') return { label: `tool ${message.name}`, text: message.text, tokens };
  const extras =
    message.role === 'user'
      ? (message.images ?? []).map(({ mediaType }) => `[${mediaType}]`)
      : message.calls.map((call) => `${call.name} ${call.arguments}`);
  return {
    label: message.role,
    text: [message.text, ...extras].filter(Boolean).join('\n'),
    tokens,
  };
}

import { hash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { FakeModelOptions } from '../options.ts';
import type { FakeRequest, RequestView, WireName } from '../request.ts';
import type { Refusal } from '../rules.ts';
import type { Answer, FakeUsage } from '../turns.ts';

export type SentCall = { id: string; name: string; arguments: string };

export type Outcome = {
  text: string;
  reasoning: string;
  calls: SentCall[];
  finish: NonNullable<Answer['finish']>;
  usage: FakeUsage | null;
};

/** Turns one answer into server-sent events. Each method returns the text to write. */
export type Encoder = {
  start(): string;
  reasoning(chunk: string): string;
  text(chunk: string): string;
  call(call: SentCall, index: number): string;
  finish(outcome: Outcome): string;
  error(message: string): string;
};

export type Context = FakeModelOptions & {
  /** For each call id that was sent after reasoning, that reasoning. */
  reasoningByCall: Map<string, string>;
};

export type Wire = {
  name: WireName;
  path: RegExp;
  callIdPrefix: string;
  apiKey(headers: IncomingHttpHeaders): unknown;
  wrongKey(given: string): Refusal;
  tooLong(tokens: number, contextWindow: number, context: Context): Refusal;
  errorBody(refusal: Refusal): unknown;
  /** Throws a `Refusal` for what this wire's provider would refuse. */
  read(
    body: unknown,
    request: Pick<FakeRequest, 'path' | 'headers'>,
    context: Context,
  ): RequestView;
  encoder(request: FakeRequest, context: Context): Encoder;
  /** The body for a request that did not ask for a stream, where the wire has one. */
  whole?(request: FakeRequest, outcome: Outcome): unknown;
};

export function dataEvent(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function namedEvent(type: string, fields: object = {}): string {
  return `event: ${type}\n${dataEvent({ type, ...fields })}`;
}

/** Stands in for a provider's signature, which holds for one model and one content. */
export function sign(model: string, content: string): string {
  return hash('sha256', `${model}\n${content}`, 'base64');
}

/** Arguments arrive in pieces that are not JSON by themselves. */
export function halves(text: string): string[] {
  const characters = Array.from(text);
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')];
}

import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { FakeRequest } from './request.ts';
import type { Answer, Chunks, FakeUsage } from './turns.ts';
import type { Context, Outcome, SentCall, Wire } from './wires/wire.ts';

export type Exchange = {
  wire: Wire;
  request: FakeRequest;
  response: ServerResponse;
  context: Context;
  inputUsage: Omit<FakeUsage, 'outputTokens'>;
};

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function sendAnswer(answer: Answer, exchange: Exchange): Promise<void> {
  const { wire, request, response, context } = exchange;
  const encoder = wire.encoder(request, context);
  const output = new Output(exchange);
  output.add(encoder.start());
  const reasoning = await output.addChunks(answer.reasoning, (chunk) => encoder.reasoning(chunk));
  const text = await output.addChunks(answer.text, (chunk) => encoder.text(chunk));
  const calls = answer.calls.map((call) => ({
    id: call.id ?? wire.callIdPrefix + randomUUID().replaceAll('-', ''),
    name: call.name,
    arguments: call.arguments ?? JSON.stringify(call.input ?? {}),
  }));
  for (const [index, call] of calls.entries()) {
    if (reasoning && context.requireReasoning) context.reasoningByCall.set(call.id, reasoning);
    output.add(encoder.call(call, index));
  }

  const { ending, finish = 'stop' } = answer;
  const simulated = { ...exchange.inputUsage, outputTokens: outputTokens(reasoning + text, calls) };
  const usage = answer.usage === null ? null : { ...simulated, ...answer.usage };
  const outcome: Outcome = { text, reasoning, calls, finish, usage };
  if (ending === 'stall' || ending === 'die') {
    await output.flush();
    if (ending === 'die') response.destroy();
  } else if (!request.stream) sendJson(response, 200, wire.whole?.(request, outcome));
  else if (ending) output.end(ending === 'close' ? '' : encoder.error(ending.error));
  else output.end(encoder.finish(outcome));
}

function outputTokens(text: string, calls: SentCall[]): number {
  const all = text + calls.map((call) => call.name + call.arguments).join('');
  return Math.ceil(Buffer.byteLength(all) / 4);
}

/** Gathers events and writes them only before a wait, so that an instant answer is one write. */
class Output {
  #pending = '';
  readonly #exchange: Exchange;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
    exchange.response.setHeader('content-type', 'text/event-stream');
  }

  add(events: string): void {
    this.#pending += events;
  }

  /** Returns the whole text. */
  async addChunks(chunks: Chunks = [], encode: (chunk: string) => string): Promise<string> {
    let whole = '';
    const add = (chunk: string) => {
      whole += chunk;
      if (chunk) this.add(encode(chunk));
    };
    if (typeof chunks === 'string') add(chunks);
    else if (Symbol.iterator in chunks) for (const chunk of chunks) add(chunk);
    else {
      await this.flush();
      for await (const chunk of chunks) {
        if (this.#exchange.request.signal.aborted) break;
        add(chunk);
        await this.flush();
      }
    }
    return whole;
  }

  async flush(): Promise<void> {
    const { request, response } = this.#exchange;
    const events = this.#pending;
    this.#pending = '';
    if (request.stream) await new Promise((resolve) => response.write(events, resolve));
  }

  end(events: string): void {
    this.#exchange.response.end(this.#pending + events);
  }
}

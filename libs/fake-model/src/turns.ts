import type { ServerResponse } from 'node:http';

/** Each item is one chunk on the wire. An async iterable holds the stream open until it yields. */
export type Chunks = string | Iterable<string> | AsyncIterable<string>;

export type FakeCall = {
  name: string;
  input?: unknown;
  /** Sent as it is, in place of `input`. */
  arguments?: string;
  id?: string;
};

/** `inputTokens` includes cached and cache-written tokens. */
export type FakeUsage = {
  inputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
};

export type AnswerOptions = {
  text?: Chunks;
  reasoning?: Chunks;
  /** Overrides the simulated figures. Null sends none. */
  usage?: Partial<FakeUsage> | null;
  finish?: 'stop' | 'length' | 'filtered';
};

export type Answer = AnswerOptions & {
  kind: 'answer';
  calls: FakeCall[];
  /** What happens after the content, in place of a proper finish. */
  ending?: 'die' | 'stall' | 'close' | { error: string };
};

export type Failure = {
  kind: 'failure';
  status: number;
  message: string;
  code?: string;
  /** Seconds, or an HTTP date. */
  retryAfter?: number | string;
};

export type Turn =
  | Answer
  | Failure
  | { kind: 'overflow' }
  | { kind: 'raw'; write: (response: ServerResponse) => unknown };

export function say(text: Chunks, options: AnswerOptions = {}): Answer {
  return callTools([], { ...options, text });
}

export function emptyAnswer(): Answer {
  return callTools([]);
}

export function callTool(name: string, input: unknown = {}, options?: AnswerOptions): Answer {
  return callTools([{ name, input }], options);
}

export function callTools(calls: FakeCall[], options: AnswerOptions = {}): Answer {
  return { kind: 'answer', calls, ...options };
}

/** A call with exactly this text as its arguments, which need not be JSON. */
export function callToolRaw(name: string, text: string, options?: AnswerOptions): Answer {
  return callTools([{ name, arguments: text }], options);
}

/** A call that the output limit stops after this much of its arguments. */
export function cutOffCall(name: string, text: string): Answer {
  return callToolRaw(name, text, { finish: 'length' });
}

export function fail(
  status: number,
  options: Partial<Omit<Failure, 'kind' | 'status'>> = {},
): Turn {
  return { kind: 'failure', status, message: `Scripted failure ${status}`, ...options };
}

/** Refuses the request as too long, whatever its size. */
export function overflow(): Turn {
  return { kind: 'overflow' };
}

/** Sends the answer's content, then drops the connection. */
export function dieAfter(answer: Answer): Answer {
  return { ...answer, ending: 'die' };
}

/** Sends the answer's content, then nothing until the client leaves. */
export function stallAfter(answer: Answer = emptyAnswer()): Answer {
  return { ...answer, ending: 'stall' };
}

/** Sends the answer's content, then ends the response with no finish reason. */
export function closeAfter(answer: Answer): Answer {
  return { ...answer, ending: 'close' };
}

/** Sends the answer's content, then an error event under HTTP 200. */
export function errorAfter(answer: Answer, message = 'Overloaded'): Answer {
  return { ...answer, ending: { error: message } };
}

/** For what no well-behaved server sends: the test writes the response itself. */
export function raw(write: (response: ServerResponse) => unknown): Turn {
  return { kind: 'raw', write };
}

/** Exactly these server-sent events. */
export function rawEvents(events: unknown[]): Turn {
  const data = events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));
  const body = data.map((line) => `data: ${line}\n\n`).join('');
  return raw((response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(body),
  );
}

import { setTimeout as sleep } from 'node:timers/promises';
import { clip, storable } from '#libs/contracts';
import {
  type Adapter,
  type Chat as PlatformChat,
  type Connection,
  type Host,
  PlatformError,
} from '../adapters/adapter.ts';
import type { Channel, Chat } from '../generated/client.ts';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
const BAD_CREDENTIALS_WAIT_MS = 600_000;
/** A connection that lasted this long was healthy, so the waits start over. */
const STEADY_MS = 30_000;

export type Status = { state?: 'CONNECTED' | 'FAILING'; botName?: string; lastError?: string };

export type BotParts = {
  channel: Channel;
  adapter: Adapter;
  settings: unknown;
  secrets: string[];
  host: Pick<Host, 'receive' | 'outbound' | 'log' | 'signal'>;
  report: (status: Status) => void;
};

export const onPlatform = ({ platformId, isGroup, name }: Chat): PlatformChat => ({
  id: platformId,
  isGroup,
  name: name ?? undefined,
});

/** A channel's settings made live. It lasts until its signal aborts. */
export class Bot {
  readonly channel: Channel;
  readonly adapter: Adapter;
  readonly signal: AbortSignal;
  connection: Connection;
  readonly #parts: BotParts;
  readonly #nextSendAt = new Map<string, number>();
  #cursor: string | undefined;
  #attempt = new AbortController();

  constructor(parts: BotParts) {
    this.#parts = parts;
    this.channel = parts.channel;
    this.adapter = parts.adapter;
    this.signal = parts.host.signal;
    this.#cursor = parts.channel.cursor ?? undefined;
    this.connection = this.#connect();
  }

  async stayConnected(): Promise<void> {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      const startedAt = Date.now();
      const error = await this.connection.run().then(
        () => new Error('The connection closed.'),
        (cause: unknown) => cause,
      );
      if (this.signal.aborted) return;
      this.#parts.report({ state: 'FAILING', lastError: this.describe(error) });
      if (Date.now() - startedAt > STEADY_MS) waitMs = FIRST_WAIT_MS;
      const refusal = error instanceof PlatformError ? error : undefined;
      const askedMs =
        refusal?.kind === 'credentials' ? BAD_CREDENTIALS_WAIT_MS : refusal?.retryAfterMs;
      await this.pause(Math.max(waitMs, askedMs ?? 0));
      if (this.signal.aborted) return;
      this.#attempt.abort();
      this.#attempt = new AbortController();
      this.connection = this.#connect();
    }
  }

  /** An SDK's error can quote an address that holds a token. */
  describe(error: unknown): string {
    const message = error instanceof Error ? error.message : String(error);
    const hidden = this.#parts.secrets.reduce((text, each) => text.replaceAll(each, '…'), message);
    return storable(clip(hidden, 500));
  }

  noteError(error: unknown): void {
    this.#parts.report({ lastError: this.describe(error) });
  }

  /** For what a message can do without, such as its quote. */
  async optional<Value>(read: () => Promise<Value> | undefined): Promise<Value | undefined> {
    try {
      return await read();
    } catch (error) {
      this.signal.throwIfAborted();
      this.noteError(error);
      return undefined;
    }
  }

  /** Runs `send` once the chat's rate limit allows it. */
  async inTurn<Result>(chat: Chat, send: () => Promise<Result>): Promise<Result> {
    const { sendEveryMs } = this.adapter.abilities(onPlatform(chat));
    const waitMs = () => (this.#nextSendAt.get(chat.id) ?? 0) - Date.now();
    while (waitMs() > 0) await sleep(waitMs(), undefined, { signal: this.signal });
    const book = () => this.#nextSendAt.set(chat.id, Date.now() + sendEveryMs);
    book();
    return send().finally(book);
  }

  /** Ends early, without an error, when the bot does. */
  async pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.signal }).catch(() => {});
  }

  #connect(): Connection {
    const { settings, host, report } = this.#parts;
    const live: Host = {
      ...host,
      signal: AbortSignal.any([this.signal, this.#attempt.signal]),
      trusted: this.channel.trusted,
      cursor: this.#cursor,
      receive: async (events, cursor) => {
        await host.receive(events, cursor);
        live.cursor = this.#cursor = cursor ?? this.#cursor;
      },
      connected: (bot) => report({ state: 'CONNECTED', botName: bot?.name }),
      troubled: (message) => this.noteError(message),
    };
    return this.adapter.connect(settings, live);
  }
}

import { PlatformError, type Stream } from '../adapters/adapter.ts';
import { type Bot, onPlatform } from '../bots/bot.ts';
import type { Chat } from '../generated/client.ts';

/** Null where it cannot stream, and `later` while earlier messages have yet to go. */
export type OpenStream = (markdown: string) => Promise<Stream | 'later' | null>;

const LATER_MS = 250;

/** An answer that grows in the chat. It is only a preview: the outbox sends the final text. */
export class LiveAnswer {
  readonly #bot: Bot;
  readonly #open: OpenStream;
  readonly #everyMs: number;
  readonly #wanted: () => string;
  #stream: Stream | undefined;
  #shown = '';
  #nextAt = 0;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;
  #pushing: Promise<void> | undefined;

  constructor(bot: Bot, chat: Chat, open: OpenStream, wanted: () => string) {
    this.#bot = bot;
    this.#open = open;
    this.#wanted = wanted;
    this.#everyMs = bot.adapter.abilities(onPlatform(chat)).streamEveryMs ?? 0;
  }

  /** Shows the latest text as soon as the platform's rate allows. */
  refresh(): void {
    if (this.#stopped || this.#pushing || this.#timer) return;
    const waitMs = this.#nextAt - Date.now();
    if (waitMs > 0) {
      this.#timer = setTimeout(() => {
        this.#timer = undefined;
        this.refresh();
      }, waitMs);
      return;
    }
    const text = this.#wanted();
    if (text === this.#shown || !text || this.#bot.signal.aborted) return;
    this.#pushing = this.#push(text).finally(() => {
      this.#pushing = undefined;
      this.refresh();
    });
  }

  /** If a stream is open, gives the way to end it. */
  async stop(): Promise<((text: string) => Promise<void>) | undefined> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#pushing;
    const stream = this.#stream;
    if (!stream) return undefined;
    return async (text) => {
      await this.#bot.pause(Math.max(this.#nextAt - Date.now(), 0));
      await stream.finish(text);
    };
  }

  async #push(text: string): Promise<void> {
    let waitMs = this.#everyMs;
    try {
      // What no longer fits one message follows at the end.
      if (this.#bot.adapter.format(text).length > 1) this.#stopped = true;
      else if (this.#stream) await this.#stream.update(text);
      else {
        const opened = await this.#open(text);
        if (opened === 'later') return void (waitMs = LATER_MS);
        this.#stream = opened ?? undefined;
        this.#stopped ||= !opened;
      }
      this.#shown = text;
    } catch (error) {
      const mayPass = this.#stream && error instanceof PlatformError && error.kind === 'retry';
      if (mayPass) waitMs = Math.max(error.retryAfterMs ?? 1000, waitMs);
      else this.#stopped = true;
    } finally {
      this.#nextAt = Date.now() + waitMs;
    }
  }
}

import type { Api } from 'grammy';
import { z } from 'zod';
import {
  type Adapter,
  type Connection,
  type Host,
  type MediaRef,
  type Outgoing,
  PlatformError,
  type Stream,
  type Target,
} from '../adapter.ts';
import { repeatUntilStopped, UPLOAD_TIMEOUT_MS } from '../exchange.ts';
import { toMedia } from '../media.ts';
import { fetchBytes, tooLarge } from '../network.ts';
import { createApi, explained } from './client.ts';
import { toIncoming } from './incoming.ts';
import { format } from './markup.ts';
import { draftStream, editedStream, sendMedia, sendText } from './sending.ts';

const MB = 2 ** 20;
const POLL_SECONDS = 25;
const TIMEOUT_MS = (POLL_SECONDS + 10) * 1000;

const settings = z.object({
  botToken: z
    .string()
    .trim()
    .regex(/^\d+:[\w-]+$/, 'A bot token is digits, a colon, then letters and digits.'),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .overwrite((url) => url.replace(/\/+$/, ''))
    .default('https://api.telegram.org'),
});
type Settings = z.infer<typeof settings>;

class TelegramConnection implements Connection {
  readonly #api: Api;
  readonly #uploads: Api;

  constructor(
    private readonly bot: Settings,
    private readonly host: Host,
  ) {
    this.#api = createApi(host, bot, TIMEOUT_MS);
    this.#uploads = createApi(host, bot, UPLOAD_TIMEOUT_MS);
  }

  run(): Promise<void> {
    return repeatUntilStopped(this.host.signal, () => this.#explained(() => this.#poll()));
  }

  send(target: Target, content: Outgoing): Promise<void> {
    return this.#explained(async () => {
      if ('media' in content) await sendMedia(this.#uploads, target, content.media);
      else await sendText(this.#api, target, content.text, content.buttons);
    });
  }

  async stream(target: Target, markdown: string): Promise<Stream> {
    const inner = (target.chat.isGroup ? editedStream : draftStream)(this.#api, target);
    const stream: Stream = {
      update: (soFar) => this.#explained(() => inner.update(soFar)),
      finish: (text) => this.#explained(() => inner.finish(text)),
    };
    await stream.update(markdown);
    return stream;
  }

  download(media: MediaRef, maxBytes: number) {
    return this.#explained(async () => {
      if (Number(media.ref.size) > maxBytes) throw tooLarge(maxBytes);
      const { file_path } = await this.#api.getFile(media.ref.fileId ?? '');
      if (!file_path) throw new PlatformError('refused', 'Telegram no longer has the file.');
      const url = `${this.bot.baseUrl}/file/bot${this.bot.botToken}/${file_path}`;
      return toMedia(media, (await fetchBytes(this.host, url, maxBytes)).bytes);
    });
  }

  /**
   * Telegram keeps an update until a poll asks for later ones, so no cursor is stored. One that is
   * kept could lose messages, since after a quiet week the numbers start anywhere.
   */
  async #poll(): Promise<void> {
    const me = await this.#api.getMe();
    // Polls are refused while a webhook is set.
    await this.#api.deleteWebhook();
    this.host.connected({ name: `@${me.username}` });
    let offset: number | undefined;
    while (!this.host.signal.aborted) {
      const updates = await this.#api.getUpdates({
        offset,
        timeout: POLL_SECONDS,
        allowed_updates: ['message', 'callback_query'],
      });
      const events = updates.flatMap((update) => toIncoming(update, me) ?? []);
      if (events.length > 0) await this.host.receive(events);
      for (const { type, id } of events) if (type === 'click') this.#answerClick(id);
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
    }
  }

  /** It only stops the button's spinner, so the next poll does not wait for it. */
  #answerClick(id: string): void {
    this.#explained(() => this.#api.answerCallbackQuery(id)).catch((err: unknown) =>
      this.host.log.warn({ err }, 'click not acknowledged'),
    );
  }

  #explained<T>(work: () => Promise<T>): Promise<T> {
    return explained(this.bot.botToken, work);
  }
}

export const telegram: Adapter<Settings> = {
  settings,
  secrets: ['botToken'],
  // Telegram allows a message a second in a chat, and 20 a minute in a group.
  abilities: ({ isGroup }) => ({
    maxButtons: 8,
    maxMediaBytes: { image: 10 * MB, voice: 50 * MB, video: 50 * MB, file: 50 * MB },
    sendEveryMs: isGroup ? 3000 : 1000,
    streamEveryMs: isGroup ? 3000 : 1000,
  }),
  format,
  connect: (given, host) => new TelegramConnection(given, host),
};

import { randomUUID } from 'node:crypto';
import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { decryptFile, generateReqId, WSClient, WsCmd } from '@wecom/aibot-node-sdk';
import { parse as parseDisposition } from 'content-disposition';
import {
  type Button,
  type Connection,
  type Host,
  type Incoming,
  type Media,
  type MediaRef,
  type Outgoing,
  PlatformError,
  type Stream,
  type Target,
} from '../adapter.ts';
import { draftOf } from '../markdown/index.ts';
import { toMedia } from '../media.ts';
import { fetchBytes, silentLogger, socketAgent, tooLarge, untilStopped } from '../network.ts';
import { explain } from './errors.ts';
import { callback, toIncoming } from './events.ts';
import { formatForWecom } from './format.ts';

export type WecomSettings = { botId: string; secret: string; baseUrl: string };

const MB = 2 ** 20;
const STORE_AGAIN_MS = 1000;
const HANDSHAKE_TIMEOUT_MS = 15_000;
const MAX_PADDING_BYTES = 32;
const BAD_SECRET = '(code: 853000)';
/** What WeCom shows in place. All else goes as a file. */
const SHOWN = [
  { type: 'image', mediaType: /^image\/(png|jpeg|gif)$/, maxBytes: 10 * MB },
  { type: 'voice', mediaType: /^audio\/amr$/, maxBytes: 2 * MB },
  { type: 'video', mediaType: /^video\/mp4$/, maxBytes: 10 * MB },
] as const;

export class WecomConnection implements Connection {
  readonly #client: WSClient;
  /** Sends whose text is out and whose buttons are not, so that a retry does not repeat the text. */
  readonly #halfSent = new Set<string>();
  #stored = Promise.resolve();

  constructor(
    { botId, secret, baseUrl }: WecomSettings,
    private readonly host: Host,
  ) {
    this.#client = new WSClient({
      botId,
      secret,
      wsUrl: baseUrl,
      wsOptions: { agent: socketAgent(host, baseUrl), handshakeTimeout: HANDSHAKE_TIMEOUT_MS },
      logger: silentLogger,
      // A drop ends the run, so that its reason is shown and retries are in one place.
      maxReconnectAttempts: 0,
      maxAuthFailureAttempts: 0,
    });
  }

  async run(): Promise<void> {
    const { promise: ended, reject } = Promise.withResolvers<never>();
    this.#client
      .on('authenticated', () => this.host.connected())
      .on('message', (frame) => this.#take(frame))
      .on('event.template_card_event', (frame) => this.#take(frame))
      .on('event.disconnected_event', () =>
        reject(new Error('Another program connected as this bot. WeCom allows only one.')),
      )
      .on('disconnected', () => reject(new Error('The connection to WeCom dropped.')))
      .on('error', (error) =>
        // The SDK gives the code only in these words.
        reject(
          error.message.includes(BAD_SECRET)
            ? new PlatformError('credentials', 'WeCom refused the Bot ID or the Secret.')
            : error,
        ),
      )
      .connect();
    try {
      await untilStopped(this.host.signal, ended);
    } finally {
      this.#client.disconnect();
      await this.#stored;
    }
  }

  async send(target: Target, content: Outgoing): Promise<void> {
    if ('media' in content) return this.#post(target, await this.#upload(content.media));
    const { text, buttons = [] } = content;
    if (!this.#halfSent.has(target.key)) {
      await this.#post(target, { msgtype: 'markdown', markdown: { content: text } });
    }
    if (buttons.length === 0) return;
    this.#halfSent.add(target.key);
    await this.#post(target, { msgtype: 'template_card', template_card: cardOf(buttons) });
    this.#halfSent.delete(target.key);
  }

  /** Only a reply can stream. */
  async stream(target: Target, markdown: string): Promise<Stream | null> {
    if (!target.reply) return null;
    const id = randomUUID();
    const show = (content: string, finish: boolean) =>
      this.#post(target, { msgtype: 'stream', stream: { id, content, finish } });
    const update = (draft: string) => show(draftOf(draft, formatForWecom), false);
    await update(markdown);
    return { update, finish: (text) => show(text, true) };
  }

  async download(media: MediaRef, maxBytes: number): Promise<Media> {
    const { url = '', aeskey } = media.ref;
    const got = await fetchBytes(this.host, url, maxBytes + MAX_PADDING_BYTES);
    const bytes = aeskey ? decrypt(got.bytes, aeskey) : got.bytes;
    if (bytes.length > maxBytes) throw tooLarge(maxBytes);
    return toMedia({ ...media, name: nameIn(got.headers['content-disposition']) }, bytes);
  }

  #take(frame: unknown): void {
    const known = callback.safeParse(frame).data;
    if (known) this.#stored = this.#stored.then(() => this.#store(toIncoming(known)));
    else this.host.troubled('WeCom sent a message in a form that Rookery does not know.');
  }

  /** WeCom takes no acknowledgement and never delivers again, so this is the only copy. */
  async #store(event: Incoming): Promise<void> {
    do {
      try {
        return await this.host.receive([event]);
      } catch (error) {
        this.host.log.warn({ err: error }, 'a WeCom message could not be stored yet');
        await sleep(STORE_AGAIN_MS);
      }
    } while (!this.host.signal.aborted);
  }

  async #post({ chat, reply }: Target, body: Record<string, unknown>): Promise<void> {
    const requestId = reply?.to.requestId;
    const headers = { req_id: requestId ?? generateReqId(WsCmd.SEND_MSG) };
    const to = { chatid: chat.id, chat_type: chat.isGroup ? 2 : 1 };
    const sent = requestId
      ? this.#client.reply({ headers }, body)
      : this.#client.reply({ headers }, { ...to, ...body }, WsCmd.SEND_MSG);
    await sent.catch(explain);
  }

  async #upload({ name, mediaType, bytes }: Media) {
    const shown = SHOWN.find(
      (one) => one.mediaType.test(mediaType) && bytes.length <= one.maxBytes,
    );
    const type = shown?.type ?? 'file';
    const { media_id } = await this.#client
      .uploadMedia(bytes, { type, filename: name })
      .catch(explain);
    return { msgtype: type, [type]: { media_id } };
  }
}

/** A card holds about a hundred characters, so the question goes before it as a message. */
function cardOf(buttons: Button[]) {
  return {
    card_type: 'button_interaction',
    task_id: randomUUID(),
    main_title: { title: buttons.map(({ label }) => label).join(' / ') },
    button_list: buttons.map(({ label, value }) => ({ text: label, key: value })),
  };
}

function decrypt(bytes: Buffer, key: string): Buffer {
  try {
    return decryptFile(bytes, key);
  } catch {
    throw new PlatformError('refused', 'The file could not be decrypted.');
  }
}

/** WeCom percent-encodes the plain parameter too. */
function nameIn(header: string | string[] | undefined): string | undefined {
  const { filename } = parseDisposition(String(header ?? 'attachment')).parameters;
  return filename && unescape(filename);
}

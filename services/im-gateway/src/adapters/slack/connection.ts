import { setTimeout as sleep } from 'node:timers/promises';
import { type KnownBlock, WebClient, type WebClientOptions } from '@slack/web-api';
import {
  type Button,
  type Connection,
  type Host,
  type Media,
  type MediaRef,
  type Outgoing,
  PlatformError,
  type Stream,
  type Target,
} from '../adapter.ts';
import { draftOf } from '../markdown/index.ts';
import { toMedia } from '../media.ts';
import { fetchBytes, tooLarge } from '../network.ts';
import { explain } from './errors.ts';
import { type Names, textOf, toIncoming } from './events.ts';
import { formatForSlack } from './mrkdwn.ts';
import { listen, logger } from './socket.ts';

export type SlackSettings = { botToken: string; appToken: string; baseUrl: string };

const TIMEOUT_MS = 120_000;
/** Slack waits 3 s for an acknowledgement, and a mention's name is not worth missing that. */
const NAME_WAIT_MS = 1000;
const MAX_NAMES = 10;
const LABEL = /^.{0,75}/su;
/** Otherwise Slack would make a mention of the words "@channel". */
const VERBATIM = { parse: 'none', link_names: false } as const;

export class SlackConnection implements Connection {
  readonly #options: WebClientOptions;
  readonly #web: WebClient;
  readonly #people = new Map<string, string>();
  readonly #names: Names = { botId: '', nameOf: (id) => this.#people.get(id) ?? id };

  constructor(
    private readonly settings: SlackSettings,
    private readonly host: Host,
  ) {
    const fetch = host.outbound.fetcher(host);
    this.#options = {
      slackApiUrl: settings.baseUrl,
      fetch(url, init) {
        const signal = AbortSignal.any([host.signal, AbortSignal.timeout(TIMEOUT_MS)]);
        return fetch(url, { ...init, signal });
      },
      // The outbox retries.
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
    };
    this.#web = new WebClient(settings.botToken, { ...this.#options, logger });
  }

  async run(): Promise<void> {
    const { user_id: botId = '', user: name } = await this.#web.auth.test().catch(explain);
    this.#names.botId = botId;
    // In order, since looking up a name must not let a later message overtake.
    let taken = Promise.resolve();
    await listen(this.host, {
      appToken: this.settings.appToken,
      clientOptions: this.#options,
      onReady: () => this.host.connected({ name }),
      take: (envelope) => {
        const taking = taken.then(() => this.#take(envelope));
        taken = taking.catch(() => undefined);
        return taking;
      },
    });
  }

  async send(target: Target, content: Outgoing): Promise<void> {
    if ('media' in content) await this.#upload(target, content.media).catch(explain);
    else await this.#post(target, content.text, content.buttons);
  }

  /** By edits. Slack's own streams only append, and only in threads. */
  async stream(target: Target, markdown: string): Promise<Stream> {
    const { channel = '', ts = '' } = await this.#post(target, draftOf(markdown, formatForSlack));
    const finish = async (text: string) => {
      await this.#web.chat.update({ channel, ts, text, ...VERBATIM }).catch(explain);
    };
    return { update: (draft) => finish(draftOf(draft, formatForSlack)), finish };
  }

  async download(media: MediaRef, maxBytes: number): Promise<Media> {
    const { file } = await this.#web.files.info({ file: media.ref.id ?? '' }).catch(explain);
    const url = URL.parse(file?.url_private_download ?? '');
    // A file that is kept elsewhere has another's address, which must not be given the token.
    if (!url || !`.${url.hostname}`.endsWith(`.${new URL(this.settings.baseUrl).hostname}`)) {
      throw new PlatformError('refused', 'The file is not kept by Slack.');
    }
    if ((file?.size ?? 0) > maxBytes) throw tooLarge(maxBytes);
    const headers = { authorization: `Bearer ${this.settings.botToken}` };
    const { bytes } = await fetchBytes(this.host, url.href, maxBytes, { headers });
    return toMedia({ ...media, name: file?.name }, bytes);
  }

  /** The message that starts a thread. */
  async readQuote(id: string): Promise<string | undefined> {
    const [channel = '', ts = ''] = id.split(':');
    const { messages } = await this.#web.conversations
      .replies({ channel, ts, limit: 1 })
      .catch(explain);
    return textOf(messages?.[0]?.text ?? '', this.#names) || undefined;
  }

  async readGroupName(chatId: string): Promise<string | undefined> {
    const { channel } = await this.#web.conversations.info({ channel: chatId }).catch(explain);
    return channel?.name;
  }

  async #take(envelope: unknown): Promise<void> {
    const unnamed = new Set<string>();
    const event = toIncoming(envelope, {
      botId: this.#names.botId,
      nameOf: (id) => this.#people.get(id) ?? (unnamed.add(id), id),
    });
    if (!event) return;
    if (unnamed.size === 0) return this.host.receive([event]);
    const lookups = [...unnamed].slice(0, MAX_NAMES).map(async (id) => {
      const { user } = await this.#web.users.info({ user: id });
      this.#people.set(id, user?.profile?.display_name || user?.real_name || id);
    });
    await Promise.race([
      Promise.allSettled(lookups),
      sleep(NAME_WAIT_MS, undefined, { ref: false }),
    ]);
    return this.host.receive([toIncoming(envelope, this.#names) ?? event]);
  }

  #post({ chat, reply }: Target, text: string, buttons: Button[] = []) {
    const { postMessage: post } = this.#web.chat;
    return post({
      channel: chat.id,
      thread_ts: reply?.to.thread,
      text,
      blocks: buttons.length > 0 ? blocksOf(text, buttons) : undefined,
      ...VERBATIM,
      // A preview would fetch an address that a model wrote, with no click.
      unfurl_links: false,
      unfurl_media: false,
    }).catch(explain);
  }

  async #upload({ chat, reply }: Target, { name, bytes }: Media): Promise<void> {
    // Unlike a message, a file cannot be addressed to a person.
    const direct = chat.isGroup
      ? undefined
      : await this.#web.conversations.open({ users: chat.id });
    const upload = { channel_id: direct?.channel?.id ?? chat.id, file: bytes, filename: name };
    const thread = reply?.to.thread;
    await this.#web.filesUploadV2(thread ? { ...upload, thread_ts: thread } : upload);
  }
}

function blocksOf(text: string, buttons: Button[]): KnownBlock[] {
  return [
    { type: 'section', text: { type: 'mrkdwn', text, verbatim: true } },
    {
      type: 'actions',
      elements: buttons.map(({ label, value }, index) => ({
        type: 'button',
        action_id: `choice-${index}`,
        text: { type: 'plain_text', text: LABEL.exec(label)?.[0] ?? '' },
        value,
      })),
    },
  ];
}

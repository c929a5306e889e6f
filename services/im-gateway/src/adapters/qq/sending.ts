import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { type Button, PlatformError, type Stream, type Target } from '../adapter.ts';
import { chatPath, type QqApi } from './api.ts';
import { isRefusal } from './errors.ts';
import { asPlainText, MAX_CHARACTERS, settledMarkup, withoutAddresses } from './markup.ts';

const TYPES = { text: 0, markdown: 2, media: 7 };
const STREAM_STATES = { growing: 1, done: 10 };
const CALLBACK = 1;
const ANYONE = 2;

/** From the richest. What a bot may use depends on what QQ has granted it. */
const FORMS = ['keyboard', 'markdown', 'plain', 'unlinked', 'stream'] as const;
type Form = (typeof FORMS)[number];

/**
 * QQ drops a reply whose `msg_seq` it has seen, so a send that is tried again must have the same
 * one, and any other send or form a different one.
 */
function replyFields({ key, reply }: Target, form: Form) {
  if (!reply) return {};
  const slot = reply.sequence * FORMS.length + FORMS.indexOf(form);
  return { ...reply.to, msg_seq: slot * 1000 + (crc32(key) % 1000) };
}

async function post(api: QqApi, target: Target, form: Form, message: object): Promise<void> {
  const body = { ...message, ...replyFields(target, form) };
  try {
    await api.call(z.unknown(), 'POST', `${chatPath(target.chat)}/messages`, body);
  } catch (error) {
    if (!isRefusal(error, 'repeat')) throw error;
  }
}

export function sendUploaded(api: QqApi, target: Target, fileInfo: string): Promise<void> {
  return post(api, target, 'plain', { msg_type: TYPES.media, media: { file_info: fileInfo } });
}

function keyboardOf(buttons: Button[]) {
  const rows = buttons.map(({ label, value }, index) => ({
    buttons: [
      {
        id: String(index + 1),
        render_data: { label, visited_label: label, style: index === 0 ? 1 : 0 },
        // Whose click counts is decided when it arrives.
        action: {
          type: CALLBACK,
          permission: { type: ANYONE },
          data: value,
          unsupport_tips: label,
        },
      },
    ],
  }));
  return { content: { rows } };
}

function messageIn(form: Form, text: string, buttons: Button[]): object {
  if (form === 'keyboard') {
    return { msg_type: TYPES.markdown, markdown: { content: text }, keyboard: keyboardOf(buttons) };
  }
  const choices = buttons.map(({ label }, index) => `${index + 1}. ${label}`).join('\n');
  const whole = `${text}\n\n${asPlainText(choices)}`.trimEnd();
  if (form === 'markdown') return { msg_type: TYPES.markdown, markdown: { content: whole } };
  const plain = asPlainText(whole);
  return { msg_type: TYPES.text, content: form === 'plain' ? plain : withoutAddresses(plain) };
}

function plainerForm(form: Form, error: unknown): Form | undefined {
  if (form === 'keyboard' && isRefusal(error, 'keyboard')) return 'markdown';
  if ((form === 'keyboard' || form === 'markdown') && isRefusal(error, 'markdown')) return 'plain';
  return form !== 'unlinked' && isRefusal(error, 'address') ? 'unlinked' : undefined;
}

export async function sendText(api: QqApi, target: Target, text: string, buttons: Button[] = []) {
  let form: Form | undefined = buttons.length > 0 ? 'keyboard' : 'markdown';
  for (;;) {
    try {
      return await post(api, target, form, messageIn(form, text, buttons));
    } catch (error) {
      form = plainerForm(form, error);
      if (!form) throw error;
    }
  }
}

/** A reply in a direct chat. Each frame must begin with all of the one before. */
export class QqStream implements Stream {
  #id: string | undefined;
  #index = 0;
  #shown = '';

  constructor(
    private readonly api: QqApi,
    private readonly target: Target,
  ) {}

  async update(markdown: string): Promise<void> {
    const text = settledMarkup(markdown);
    if (text !== this.#shown && text.startsWith(this.#shown)) await this.#send(text, 'growing');
  }

  async finish(text: string): Promise<void> {
    if (!this.#id) return sendText(this.api, this.target, text);
    // What was shown cannot be taken back, as when the agent spoke before it used a tool.
    const whole = text.startsWith(this.#shown) ? text : `${this.#shown}\n\n${text}`;
    if (whole.length <= MAX_CHARACTERS) return this.#send(whole, 'done');
    await this.#send(this.#shown, 'done');
    throw new PlatformError('refused', 'The answer does not fit after what was streamed.');
  }

  async #send(text: string, state: keyof typeof STREAM_STATES): Promise<void> {
    const reply = replyFields(this.target, 'stream');
    const frame = {
      // QQ's SDK repeats the message's id as the event's.
      event_id: this.target.reply?.to.msg_id,
      ...reply,
      input_mode: 'replace',
      input_state: STREAM_STATES[state],
      content_type: 'markdown',
      content_raw: text,
      stream_msg_id: this.#id,
      index: this.#id ? ++this.#index : 0,
    };
    const path = `${chatPath(this.target.chat)}/stream_messages`;
    const { id } = await this.api.call(
      z.object({ id: z.string().optional() }),
      'POST',
      path,
      frame,
    );
    this.#id ??= id;
    this.#shown = text;
  }
}

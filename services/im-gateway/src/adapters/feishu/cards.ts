import { z } from 'zod';
import type { Button } from '../adapter.ts';
import {
  inBytes,
  MARKUP,
  markdownStyle,
  splitMarkdown,
  type Style,
  toPlainText,
} from '../markdown/index.ts';

/** A card holds 30 KB. The rest is left for its frame and buttons. */
const MAX_TEXT_BYTES = 20_000;
/** Feishu refuses a whole card for too many tables, at times from the fourth. */
const MAX_TABLES = 3;
const SUMMARY = /^.{0,60}/u;

export const TEXT_ELEMENT = 'text';

/** A click does not say what kind of chat it is from, so its button does. */
export const buttonValue = z.object({ value: z.string(), isGroup: z.boolean() });

/** Code cannot hold escapes, so a zero-width space keeps a mention in it from being one. */
const defuse = (code: string) => code.replaceAll(/<(?=\s*(at|person)\b)/gi, '<\u200B');

const cardStyle: Style = {
  ...markdownStyle,
  // Feishu documents character references as its escapes, and not backslashes.
  text: (value) => value.replaceAll(MARKUP, (found) => `&#${found.charCodeAt(0)};`),
  code: (value) => markdownStyle.code(defuse(value)),
  codeBlock: (value, language) => markdownStyle.codeBlock(defuse(value), language),
};

function measure(markup: string): number {
  const tables = markup.match(/(\| --- )+\|/g)?.length ?? 0;
  // The limit is on the request, in which the card is JSON inside JSON.
  return tables > MAX_TABLES ? Infinity : inBytes(JSON.stringify(JSON.stringify(markup)));
}

export function formatForCards(markdown: string): string[] {
  return splitMarkdown(markdown, cardStyle, { max: MAX_TEXT_BYTES, measure });
}

/** What the chat list and notifications show in place of the card. */
function summaryOf(text: string) {
  const words = toPlainText(text.slice(0, 400)).replaceAll(/\s+/g, ' ').replaceAll('<', '‹');
  return { content: SUMMARY.exec(words)?.[0] ?? '' };
}

function cardOf(text: string, config: object, controls: object[] = []): string {
  return JSON.stringify({
    schema: '2.0',
    config: { summary: summaryOf(text), ...config },
    body: { elements: [{ tag: 'markdown', element_id: TEXT_ELEMENT, content: text }, ...controls] },
  });
}

export function textCard(text: string): string {
  return cardOf(text, {});
}

export function streamingCard(text: string): string {
  return cardOf(text, { streaming_mode: true, streaming_config: { print_strategy: 'fast' } });
}

export function buttonCard(text: string, buttons: Button[], isGroup: boolean): string {
  const columns = buttons.map(({ label, value }) => ({
    tag: 'column',
    width: 'auto',
    elements: [
      {
        tag: 'button',
        text: { tag: 'plain_text', content: label },
        behaviors: [{ type: 'callback', value: { value, isGroup } }],
      },
    ],
  }));
  const row = { tag: 'column_set', flex_mode: 'flow', columns };
  return cardOf(text, { enable_forward: false }, [row]);
}

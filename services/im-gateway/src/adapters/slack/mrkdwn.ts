import { plainStyle, safeUrl, splitMarkdown, type Style } from '../markdown/index.ts';

/** What a section holds, so that any part can carry buttons. */
const MAX_TEXT_LENGTH = 3000;
const ZERO_WIDTH = '\u200B';
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
/** Slack has no escape for its marks, so one that would open a span gives way to its double. */
const DOUBLES: Record<string, string> = { '*': '∗', _: '＿', '~': '∼', '`': 'ˋ' };
const OPENING_MARK = /(?<![\p{L}\p{N}])([*_~`])(?=\S.{0,500}?\1(?![\p{L}\p{N}]))/gu;

/** Every mention and link of Slack's starts with "<", also in code. */
const escape = (value: string) => value.replaceAll(/[&<>]/g, (found) => ENTITIES[found] ?? '');

/** A mark counts only at the edge of a word, and Chinese has no spaces to make one. */
const span = (mark: string) => (inner: string) =>
  inner.replaceAll(/\S(.*\S)?/g, (line) => ZERO_WIDTH + mark + line + mark + ZERO_WIDTH);

const mrkdwn: Style = {
  ...plainStyle,
  text: (value) => escape(value).replaceAll(OPENING_MARK, (found) => DOUBLES[found] ?? ''),
  code: (value) => span('`')(escape(value).replaceAll('`', 'ˋ')),
  codeBlock: (value) =>
    `\`\`\`\n${escape(value).replaceAll(/`(?=``)/g, `\`${ZERO_WIDTH}`)}\n\`\`\``,
  strong: span('*'),
  emphasis: span('_'),
  strike: span('~'),
  link: (inner, url) =>
    `<${escape(safeUrl(url))}${inner === null ? '' : `|${inner.replaceAll('\n', ' ')}`}>`,
  heading: (inner) =>
    span('*')(inner.replaceAll(new RegExp(`${ZERO_WIDTH}\\*|\\*${ZERO_WIDTH}`, 'g'), '')),
};

export function formatForSlack(markdown: string): string[] {
  return splitMarkdown(markdown, mrkdwn, { max: MAX_TEXT_LENGTH });
}

/** Slack's text as Markdown. `nameOf` gives a person's mention, or nothing for the bot's own. */
export function fromMrkdwn(text: string, nameOf: (userId: string) => string): string {
  const plain = text.replaceAll(
    /<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>( ?)/g,
    (_, sigil: string, target: string, label: string | undefined, space: string) => {
      if (sigil === '@') return nameOf(target) && nameOf(target) + space;
      if (sigil === '#') return `#${label || target}${space}`;
      if (sigil === '!') return (label ?? `@${target}`) + space;
      const isBare =
        !label || target.replace(/^(mailto:|tel:|https?:\/\/)/, '') === label || target === label;
      return (isBare ? (label ?? target) : `[${label}](${target})`) + space;
    },
  );
  return plain.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&').trim();
}

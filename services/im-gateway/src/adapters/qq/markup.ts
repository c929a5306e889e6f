import {
  convertMarkdown,
  markdownStyle,
  splitMarkdown,
  type Style,
  toPlainText,
} from '../markdown/index.ts';

export const MAX_CHARACTERS = 4500;
/** Short of where `format` could end its first part. */
const MAX_STREAMED = 2000;

/** QQ reads its tags for mentions and commands everywhere, so a zero-width space breaks them. */
const defuse = (value: string) =>
  value.replaceAll(/<(?=qqbot-|[@#]|emoji:|faceType)|@(?=everyone)/gi, '$&\u200B');

const style: Style = {
  ...markdownStyle,
  text: (value) => markdownStyle.text(defuse(value)),
  code: (value) => markdownStyle.code(defuse(value)),
  codeBlock: (value, language) => markdownStyle.codeBlock(defuse(value), language),
  link: (inner, url) =>
    inner === null && url.startsWith('mailto:')
      ? style.text(url.slice('mailto:'.length))
      : markdownStyle.link(inner, url),
  rule: '***',
};

export const format = (markdown: string) => splitMarkdown(markdown, style, { max: MAX_CHARACTERS });

export const asPlainText = (markup: string) => defuse(toPlainText(markup));

export const withoutAddresses = (plain: string) =>
  plain
    .replaceAll(/ \( https?:\/\/\S+ \)/gi, '')
    .replaceAll(/(https?:\/\/|\bwww\.)[!-~]+/gi, '[URL]');

/** Where a line's reading may yet change: at a mark, or a last word that may become an address. */
const UNSETTLED = /[*_`[~<|\\&]|(!|(?<![a-z])(h(t(t(p\S*)?)?)?|w(w(w\S*)?)?))$/i;

/** QQ lets a stream only grow, so this is the start of the markup that more text will not change. */
export function settledMarkup(markdown: string): string {
  const lines = markdown.slice(0, MAX_STREAMED).split('\n');
  const [open = ''] = (lines.pop() ?? '')
    .toWellFormed()
    .replace(/\uFFFD$/, '')
    .split(UNSETTLED);
  // A line with a bar is a table's header or not, as the next whole line decides.
  if (lines.at(-1)?.includes('|')) lines.pop();
  else if (/\p{L}/u.test(open)) lines.push(open);
  const markup = convertMarkdown(lines.join('\n'), style);
  // The fence may be one that only the conversion closed.
  const settled = markup.replace(/\n[\s>]*`{3,}$/, '').trimEnd();
  return settled.length > MAX_STREAMED ? '' : settled;
}

import { inBytes, markdownStyle, splitMarkdown, type Style } from '../markdown/index.ts';

const MAX_TEXT_BYTES = 20_480;

/** WeCom reads `<@id>`, `<font>` and `<think>`, and documents no escape: a zero-width space breaks them. */
const defuse = (value: string) => value.replaceAll(/<(?=@|\/?(think|font)\b)/gi, '<\u200B');

const wecomStyle: Style = {
  ...markdownStyle,
  // Every "<" in text, since the next piece of text could complete a tag.
  text: (value) => markdownStyle.text(value.replaceAll(/<(?!\s)/g, '<\u200B')),
  code: (value) => markdownStyle.code(defuse(value)),
  codeBlock: (value, language) => markdownStyle.codeBlock(defuse(value), language),
};

export function formatForWecom(markdown: string): string[] {
  return splitMarkdown(markdown, wecomStyle, { max: MAX_TEXT_BYTES, measure: inBytes });
}

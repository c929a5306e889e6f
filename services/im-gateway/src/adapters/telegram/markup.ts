import { plainStyle, safeUrl, splitMarkdown, type Style } from '../markdown/index.ts';

export const MAX_CHARACTERS = 4096;

const escape = (value: string) =>
  value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const tagged = (tag: string) => (inner: string) => `<${tag}>${inner}</${tag}>`;

/** Telegram's HTML, which has no headings, lists or tables. */
const style: Style = {
  ...plainStyle,
  text: escape,
  code: (value) => tagged('code')(escape(value)),
  codeBlock: (value, language) =>
    tagged('pre')(
      language ? `<code class="language-${language}">${escape(value)}</code>` : escape(value),
    ),
  strong: tagged('b'),
  emphasis: tagged('i'),
  strike: tagged('s'),
  link: (inner, url) =>
    inner === null
      ? escape(plainStyle.link(null, url))
      : `<a href="${escape(safeUrl(url))}">${inner}</a>`,
  heading: tagged('b'),
  // Quotes cannot nest.
  quote: (inner) => tagged('blockquote')(inner.replaceAll(/<\/?blockquote>/g, '')),
};

export const format = (markdown: string) => splitMarkdown(markdown, style, { max: MAX_CHARACTERS });

import { chinese } from './chinese.ts';
import { english, type Words } from './english.ts';

export type { Words };

export const wordsIn = (locale: string): Words => (locale.startsWith('zh') ? chinese : english);

/** For someone whose language is not known. */
export const inBoth = (say: (words: Words) => string) => `${say(english)}\n\n${say(chinese)}`;

/** Undefined where the text gives no sign, as with a number. */
export function languageOf(text: string): string | undefined {
  if (/\p{Script=Han}/u.test(text)) return chinese.locale;
  return /[a-z] [a-z]/i.test(text) ? english.locale : undefined;
}

/** Keeps a name or a title from being read as Markdown. */
export const literal = (text: string) => text.replaceAll(/[\\`*_[\]<>#~|&]/g, '\\$&');

export const paragraphs = (...texts: (string | false | null | undefined)[]) =>
  texts.filter(Boolean).join('\n\n');

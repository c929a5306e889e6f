import { stemOf, STOP_WORDS } from './english.ts';

/** Scripts that put no spaces between words, or glue particles on to them. */
const DENSE = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--${DENSE}--\p{Variation_Selector}]`;
const PIECE = new RegExp(
  String.raw`(${DENSE}+)|[cC]\+\+|[cCfF]#|${LETTER}{1,64}(?:['’](?:s|t|m|d|re|ve|ll)\b)?|\p{Emoji_Presentation}`,
  'gv',
);
const MAX_REMEMBERED_WORDS = 100_000;

/** A word, or a run of a script without spaces. */
export type Piece = { text: string; start: number; dense: boolean };
export type Word = { plain: string; term: string; isStop: boolean };
export type Hear = (term: string, start: number, end: number, isStop: boolean) => void;

export function piecesOf(text: string): Piece[] {
  return Array.from(text.matchAll(PIECE), (match) => ({
    text: match[0],
    start: match.index,
    dense: match[1] !== undefined,
  }));
}

const remembered = new Map<string, Word>();

/** Case, width, accents and inflection make no difference to a word's term. */
export function wordOf(written: string): Word {
  const known = remembered.get(written);
  if (known) return known;
  // A copy, since a slice would keep the whole of its text alive.
  const own = structuredClone(written);
  const plain = own
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/[\u0300-\u036f\s]/g, '')
    .replace('’', "'")
    .replace(/'s$/, '');
  const word = { plain, term: stemOf(plain), isStop: STOP_WORDS.has(plain) };
  if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
  remembered.set(own, word);
  return word;
}

/**
 * Chinese is indexed as characters and pairs of them, so that any word is found however a
 * dictionary would have cut its sentence. It is the query that is cut into words.
 */
export function eachTerm(text: string, hear: Hear): void {
  for (const { text: piece, start, dense } of piecesOf(text)) {
    if (!dense) {
      const { term, isStop } = wordOf(piece);
      if (term) hear(term, start, start + piece.length, isStop);
      continue;
    }
    let [previous, at] = ['', start];
    for (const character of piece) {
      const end = at + character.length;
      hear(character, at, end, true);
      if (previous) hear(previous + character, at - previous.length, end, false);
      [previous, at] = [character, end];
    }
  }
}

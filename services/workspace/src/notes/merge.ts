import { diffArrays } from 'diff';

/** Past this many differing tokens, all between the first and the last counts as one edit. */
const MAX_EDIT_LENGTH = 1000;

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const wordsOf = (text: string) =>
  text.match(/[[\p{L}\p{M}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+|[^]/gv) ?? [];

/** One side put `tokens` in the place of the base's from `start` up to `end`. */
type Hunk = { side: 'one' | 'other'; start: number; end: number; tokens: string[] };
type Texts = { base: string; one: string; other: string };
export type Merged = { text: string; clashed: boolean };
type Resolve = (region: Texts) => Merged;

function hunksOf(side: Hunk['side'], base: string[], edited: string[]): Hunk[] {
  const shortest = Math.min(base.length, edited.length);
  let [head, tail] = [0, 0];
  while (head < shortest && base[head] === edited[head]) head++;
  while (head + tail < shortest && base.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  const old = base.slice(head, base.length - tail);
  const tokens = edited.slice(head, edited.length - tail);
  const parts = diffArrays(old, tokens, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ side, start: head, end: head + old.length, tokens }];
  const hunks: Hunk[] = [];
  let at = head;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const joined = hunks.at(-1)?.end === at ? hunks.pop() : undefined;
      const kept = [...(joined?.tokens ?? []), ...(added ? value : [])];
      hunks.push({ side, start: joined?.start ?? at, end, tokens: kept });
    }
    at = end;
  }
  return hunks;
}

/** Groups the hunks that overlap, or that insert at the same place. Neighbours stay apart. */
function regionsOf(hunks: Hunk[]) {
  const regions: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = regions.at(-1);
    if (last && (hunk.start < last.end || hunk.end === last.start)) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return regions;
}

/** A three-way merge of tokens. `resolve` decides each region that both changed differently. */
function mergeBy(split: (text: string) => string[], texts: Texts, resolve: Resolve): Merged {
  const base = split(texts.base);
  const between = (start: number, end?: number) => base.slice(start, end).join('');
  const regions = regionsOf([
    ...hunksOf('one', base, split(texts.one)),
    ...hunksOf('other', base, split(texts.other)),
  ]);
  const merged = { text: '', clashed: false };
  let done = 0;
  for (const { start, end, hunks } of regions) {
    const textOf = (side: Hunk['side']) => {
      const own = hunks.filter((hunk) => hunk.side === side);
      const pieces = own.map(
        (h, n) => between(own[n - 1]?.end ?? start, h.start) + h.tokens.join(''),
      );
      return pieces.join('') + between(own.at(-1)?.end ?? start, end);
    };
    const region = { base: between(start, end), one: textOf('one'), other: textOf('other') };
    const { text, clashed } = plainly(region) ?? resolve(region);
    merged.text += between(done, start) + text;
    merged.clashed ||= clashed;
    done = end;
  }
  return { ...merged, text: merged.text + between(done) };
}

function plainly({ base, one, other }: Texts): Merged | undefined {
  if (one === base) return { text: other, clashed: false };
  return other === base || other === one ? { text: one, clashed: false } : undefined;
}

function resolveLines(region: Texts): Merged {
  const { base, one, other } = region;
  if (base === '') return { text: one + other, clashed: false };
  const byWords = mergeBy(wordsOf, region, () => ({ text: '', clashed: true }));
  // Words added to a line that the other side deleted would run into the line after it.
  const isStranded = byWords.text !== '' && !byWords.text.endsWith('\n');
  return byWords.clashed || isStranded ? { text: one + other, clashed: true } : byWords;
}

/** Combines two edits of `base`. Where they change the same words, it keeps the lines of both. */
export function mergeTexts(base: string, one: string, other: string): Merged {
  // A last line with no ending would count as changed by whatever is added after it.
  const ended = { base: `${base}\n`, one: `${one}\n`, other: `${other}\n` };
  const { text, clashed } = plainly(ended) ?? mergeBy(linesOf, ended, resolveLines);
  return { text: text.replace(/\n$/, ''), clashed };
}

/** The same, but null if they clash. */
export function mergeCleanly(base: string, one: string, other: string): string | null {
  const { text, clashed } = mergeTexts(base, one, other);
  return clashed ? null : text;
}

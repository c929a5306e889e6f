import type { SearchHit } from '#libs/contracts';
import { isAskedFor, type Query } from './query.ts';
import { eachTerm } from './terms.ts';

const EXCERPT_LENGTH = 320;
/** Shown before the first mark. Lists cut a passage after a line or two. */
const LEAD = 40;
const MAX_STARTS = 100;

type Found = { term: string; start: number; end: number };

/** The part of a passage that holds the most of the query's words, on one line, with their places. */
export function excerptOf(passage: string, query: Query): Pick<SearchHit, 'passage' | 'marks'> {
  const text = passage.replaceAll(/\s+/g, ' ');
  const found: Found[] = [];
  eachTerm(text, (term, start, end) => {
    if (isAskedFor(query, term)) found.push({ term, start, end });
  });
  const from = text.length > EXCERPT_LENGTH ? startOf(text, found) : 0;
  const to = wholeAt(text, Math.min(from + EXCERPT_LENGTH, text.length));
  const opening = from > 0 ? '…' : '';
  const marks: SearchHit['marks'] = [];
  for (const each of found.toSorted((a, b) => a.start - b.start)) {
    if (each.start < from || each.end > to) continue;
    const [start, end] = [each.start - from + opening.length, each.end - from + opening.length];
    const last = marks.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else marks.push({ start, end });
  }
  return { passage: `${opening}${text.slice(from, to)}${to < text.length ? '…' : ''}`, marks };
}

function startOf(text: string, found: Found[]): number {
  let best = { start: 0, variety: 0 };
  for (const { start } of found.slice(0, MAX_STARTS)) {
    const within = found.filter(
      (other) => other.start >= start && other.end <= start + EXCERPT_LENGTH - LEAD,
    );
    const variety = new Set(within.map(({ term }) => term)).size;
    if (variety > best.variety) best = { start, variety };
  }
  if (best.start <= LEAD) return 0;
  const space = text.indexOf(' ', best.start - LEAD);
  return space >= 0 && space < best.start ? space + 1 : wholeAt(text, best.start - LEAD / 2);
}

/** Never between the halves of a character. */
function wholeAt(text: string, at: number): number {
  return /[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at;
}

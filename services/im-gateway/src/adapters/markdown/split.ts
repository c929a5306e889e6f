import { paragraph, type Piece } from './parse.ts';
import { plainStyle, render, type Style } from './render.ts';

export type Limit = {
  max: number;
  /** How the platform counts a part. In UTF-16 units unless set. */
  measure?: (markup: string) => number;
};

/** Best first: a blank line, a line's end, a sentence's end, a space. */
const BREAKS = [/\n\n/g, /\n/g, /[。！？；]|[.!?;] /g, /[ ，、]/g];
const ENDINGS: Partial<Record<Piece['type'], string>> = {
  paragraph: '\n\n',
  codeBlock: '\n\n',
  table: '\n',
  row: '\n',
  cell: ' ',
  // So that a heading stays with what follows it.
  heading: ' ',
};
const graphemes = new Intl.Segmenter();

type Span = { start: number; end: number };

/** A document as one string of its words, any stretch of which can be had with its markup. */
class Outline {
  words = '';
  /** Links and table rows. */
  readonly wholes: Span[] = [];
  readonly #spans = new Map<Piece, Span>();

  constructor(readonly blocks: Piece[]) {
    for (const block of blocks) this.#add(block);
  }

  slice(start: number, end: number, pieces = this.blocks): Piece[] {
    return pieces.flatMap((piece): Piece[] => {
      const span = this.#spans.get(piece);
      if (!span || span.end <= start || span.start >= end) return [];
      if (span.start >= start && span.end <= end) return [piece];
      if ('value' in piece) {
        const value = piece.value.slice(Math.max(0, start - span.start), end - span.start);
        return value ? [{ ...piece, value }] : [];
      }
      const children = this.slice(start, end, piece.children);
      if (children.length === 0) return [];
      const [header] = piece.children;
      const isPastHeader = header && (this.#spans.get(header)?.end ?? 0) <= start;
      if (piece.type === 'table' && isPastHeader) children.unshift(header);
      return [{ ...piece, children }];
    });
  }

  #add(piece: Piece): void {
    const start = this.words.length;
    if ('value' in piece) this.words += piece.value;
    else for (const child of piece.children) this.#add(child);
    this.words += ENDINGS[piece.type] ?? '';
    if (this.words.length === start) this.words += ' ';
    const span = { start, end: this.words.length };
    this.#spans.set(piece, span);
    if (piece.type === 'link' || piece.type === 'row') this.wholes.push(span);
  }
}

/** Each part is whole markup: what a cut falls inside is closed, and opened again in the next. */
export function split(blocks: Piece[], style: Style, limit: Limit): string[] {
  const { max, measure = (markup: string) => markup.length } = limit;
  const parts: string[] = [];
  let outline = new Outline(blocks);
  let start = 0;
  let isFlattened = false;
  const markupTo = (end: number) =>
    render(outline.slice(start, end), style).replace(/^\n+/, '').trimEnd();
  const fits = (end: number) => measure(markupTo(end)) <= max;
  while (start < outline.words.length) {
    const end = findCut(outline, start, max, fits);
    if (end > start) {
      parts.push(markupTo(end));
      start = end;
      isFlattened = false;
      continue;
    }
    if (isFlattened) throw new RangeError(`No text fits a message of ${max}.`);
    // The markup alone is too long, as with a huge address, so this block goes as plain text.
    const rest = outline.slice(start, outline.words.length);
    outline = new Outline([paragraph(render(rest.slice(0, 1), plainStyle)), ...rest.slice(1)]);
    start = 0;
    isFlattened = true;
  }
  return parts.filter(Boolean);
}

function findCut(outline: Outline, start: number, max: number, fits: (end: number) => boolean) {
  const { words, wholes } = outline;
  // A message has room for at most `max` characters, and each adds at most two to `words`.
  let tooFar = Math.min(words.length, start + 3 * max);
  if (tooFar === words.length && fits(tooFar)) return tooFar;
  let furthest = start;
  while (tooFar - furthest > 1) {
    const middle = Math.floor((furthest + tooFar) / 2);
    if (fits(middle)) furthest = middle;
    else tooFar = middle;
  }
  const room = words.slice(start, furthest);
  const atBreaks = BREAKS.flatMap((pattern) => {
    const last = [...room.matchAll(pattern)].at(-1);
    return last && last.index >= room.length / 2 ? [start + last.index + last[0].length] : [];
  });
  const atGrapheme = graphemes.segment(words.slice(start, furthest + 2)).containing(room.length);
  const atCodePoint = /[\uD800-\uDBFF]$/.test(room) ? furthest - 1 : furthest;
  const before = (cut: number) =>
    wholes.findLast((span) => span.start > start && span.start < cut && cut < span.end)?.start ??
    cut;
  const cuts = [...atBreaks, start + (atGrapheme?.index ?? 0), atCodePoint].map(before);
  return cuts.find((cut) => cut > start && fits(cut)) ?? start;
}

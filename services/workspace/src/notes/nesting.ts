import { AppError } from '#libs/contracts';

const MAX_NESTING = 100;
const MARKER = /(?:>|(?:[-+*]|\d{1,9}[.)])(?!\S)) ?/g;
/** The start of a line, up to its last marker of a quote or list item. */
const OPENING = /^(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?!\S)))+/gm;

/**
 * The editor builds quotes and lists by recursion, as a parser would, so this only counts. A level
 * takes a marker or at least two columns of indentation.
 */
export function checkNesting(markdown: string): void {
  for (const [opening] of markdown.matchAll(OPENING)) {
    const columns = opening.replaceAll('\t', '    ').replaceAll(MARKER, '  ').length;
    if (columns / 2 > MAX_NESTING) {
      throw new AppError('TOO_LARGE', `Quotes and lists nest at most ${MAX_NESTING} levels deep.`);
    }
  }
}

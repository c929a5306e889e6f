import Papa from 'papaparse';
import type { Sheet } from '../content.ts';
import { SheetBuilder } from './sheet.ts';

/** Excel reads a first line such as `sep=;` as the delimiter, and does not show it. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/i;
/** On a tie, the one that is rarest inside a cell comes first. */
const DELIMITERS = ['\t', ';', ',', '|'];
export const SAMPLE_LENGTH = 100_000;

export function sheetOfCsv(saved: string): Sheet {
  const builder = new SheetBuilder('');
  eachCsvRow(saved, (cells) => {
    if (cells.length > 1 || cells[0]) builder.add(cells);
  });
  return builder.sheet;
}

/** Cells stay as they were typed, and no row is taken for a header. Gives the delimiter. */
export function eachCsvRow(saved: string, take: (cells: string[]) => void, known?: string): string {
  const text = saved.replaceAll(/\r+\n?/g, '\n');
  const delimiter = DELIMITER_LINE.exec(text)?.[1] ?? known ?? delimiterOf(text);
  // The line stays as an empty one, so that rows keep their numbers.
  Papa.parse<string[]>(quoteStrays(text.replace(DELIMITER_LINE, '\n'), delimiter), {
    delimiter,
    newline: '\n',
    step: ({ data }) => take(data),
  });
  return delimiter;
}

/** A quote that opens a cell and does not close it would swallow the rows after it. It is text. */
function quoteStrays(text: string, delimiter: string): string {
  const ends = String.raw`\n\u{${delimiter.charCodeAt(0).toString(16)}}`;
  const quoted = `"[^"]*(?:""[^"]*)*" *(?![^${ends}])`;
  const opening = new RegExp(`(?<![^${ends}])(?:${quoted}|("[^${ends}]*))`, 'gu');
  return text.replaceAll(opening, (cell, stray?: string) =>
    stray ? `"${stray.replaceAll('"', '""')}"` : cell,
  );
}

/**
 * The one that splits most rows alike. The library's own guess is misled by a title above the
 * header, and by decimal commas.
 */
function delimiterOf(text: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const fitOf = (rows: string, delimiter: string) => {
    const { data } = Papa.parse<string[]>(rows, {
      delimiter,
      newline: '\n',
    });
    const split = data.filter((row) => row.length > 1);
    const byWidth = [...Map.groupBy(split, (row) => row.length)];
    return Math.max(0, ...byWidth.map(([width, alike]) => alike.length - 1 / width));
  };
  // With the wrong delimiter, sound quotes look stray. So the text counts as it is too.
  const fits = DELIMITERS.map(
    (each) => fitOf(sample, each) + fitOf(quoteStrays(sample, each), each),
  );
  return DELIMITERS[fits.indexOf(Math.max(...fits))] ?? ',';
}

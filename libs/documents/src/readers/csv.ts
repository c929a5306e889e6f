import Papa from 'papaparse';
import type { Sheet } from '../content.ts';
import { SheetBuilder } from './sheet.ts';

/** Excel reads a first line such as `sep=;` as the delimiter, and does not show it. */
const DELIMITER_LINE = /^"?sep=(.)"?\n/i;
/** On a tie, the one that is rarest inside a cell comes first. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 100_000;

/** Cells stay as they were typed, and no row is taken for a header. */
export function sheetOfCsv(saved: string): Sheet {
  const text = saved.replaceAll(/\r+\n?/g, '\n');
  const builder = new SheetBuilder('');
  const delimiter = DELIMITER_LINE.exec(text)?.[1] ?? delimiterOf(text);
  Papa.parse<string[]>(quoteStrays(text.replace(DELIMITER_LINE, ''), delimiter), {
    delimiter,
    newline: '\n',
    skipEmptyLines: true,
    step: ({ data }) => builder.add(data),
  });
  return builder.sheet;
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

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
  Papa.parse<string[]>(text.replace(DELIMITER_LINE, ''), {
    delimiter,
    // Databases write tabs with no quoting, and a cell's first quote would swallow the rows after it.
    fastMode: (delimiter === '\t' && hasStrayQuotes(text)) || undefined,
    newline: '\n',
    skipEmptyLines: true,
    step: ({ data }) => builder.add(data),
  });
  return builder.sheet;
}

function hasStrayQuotes(text: string): boolean {
  const { errors } = Papa.parse(text.slice(0, SAMPLE_LENGTH), { delimiter: '\t', newline: '\n' });
  return errors.some(({ code }) => code === 'InvalidQuotes');
}

/**
 * The one that splits most rows alike. The library's own guess is misled by a title above the
 * header, and by decimal commas.
 */
function delimiterOf(text: string): string {
  const fitOf = (delimiter: string) => {
    const { data } = Papa.parse<string[]>(text.slice(0, SAMPLE_LENGTH), {
      delimiter,
      newline: '\n',
    });
    const split = data.filter((row) => row.length > 1);
    const byWidth = [...Map.groupBy(split, (row) => row.length)];
    return Math.max(0, ...byWidth.map(([width, rows]) => rows.length - 1 / width));
  };
  const fits = DELIMITERS.map(fitOf);
  return DELIMITERS[fits.indexOf(Math.max(...fits))] ?? ',';
}

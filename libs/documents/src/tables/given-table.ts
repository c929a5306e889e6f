import { eachCsvRow } from '../readers/csv.ts';
import { FLOAT, NOT_A_NUMBER } from './notations.ts';
import { type Cell, quoted, Refusal, type Table } from './table.ts';

const NUMBER = new RegExp(`^(?!(${NOT_A_NUMBER})$)${FLOAT}$`);
const ID = /^(0\d+|\d{16,})$/;

/** A table as it is, or from CSV that was written for the purpose, with every row kept. */
export function tableFrom(given: Table | string): Table {
  if (typeof given !== 'string') return given;
  const lines: string[][] = [];
  eachCsvRow(
    given.trim(),
    (cells) => lines.push(cells.map((cell) => cell.trim())),
    given.includes(',') ? ',' : undefined,
  );
  const [columns, ...rows] = lines;
  if (!columns) throw new Refusal('`csv` is empty.');
  const spilt = rows.find((row) => row.slice(columns.length).some(Boolean));
  if (spilt) {
    throw new Refusal(
      `The row ${quoted(spilt.join())} has more cells than the header. Put quotes around a cell that holds a comma.`,
    );
  }
  const holdsIds = columns.map((_, index) => rows.some((row) => ID.test(row[index] ?? '')));
  const cellOf = (text: string | undefined, index: number): Cell => {
    if (!text) return null;
    return !holdsIds[index] && NUMBER.test(text) ? Number(text) : text;
  };
  return { columns, rows: rows.map((row) => columns.map((_, index) => cellOf(row[index], index))) };
}

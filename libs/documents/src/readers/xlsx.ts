import Papa from 'papaparse';
import readWorkbook from 'read-excel-file/node';
import type { Content } from '../content.ts';
import { applyFormats } from './cell-formats.ts';
import { numberText } from './number-text.ts';
import { checkPackage } from './office.ts';
import { SheetBuilder } from './sheet.ts';

const MAX_SHEETS = 20;
/** Where each of Excel's two date systems starts. */
const DAY_ZERO = /^(1899-12-3|1904-01-01)/;

/** Every sheet whole, each cell as text. */
export async function tablesOfWorkbook(bytes: Buffer) {
  checkPackage(bytes);
  const workbook = await readWorkbook(bytes, { trim: false });
  const tables = workbook.map(({ sheet, data }) => ({
    name: sheet,
    rows: data.map((row) => row.map(cellText)),
  }));
  applyFormats(bytes, tables);
  return tables;
}

export async function read(bytes: Buffer): Promise<Content> {
  const tables = await tablesOfWorkbook(bytes);
  const text = tables
    .map(({ name, rows }) => `# ${name}\n${Papa.unparse(rows, { newline: '\n' })}`)
    .join('\n\n');
  const sheets = tables.slice(0, MAX_SHEETS).map(({ name, rows }) => {
    const builder = new SheetBuilder(name);
    for (const row of rows) builder.add(row);
    return builder.sheet;
  });
  return { text, sheets };
}

function cellText(value: unknown): string {
  if (value instanceof Date) return dateText(value);
  if (typeof value === 'number') return numberText(value);
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  return typeof value === 'string' ? value : '';
}

/** A cell has no zone. A time with no day is stored as one on day zero. */
function dateText(date: Date): string {
  const rounded = new Date(Math.round(date.getTime() / 1000) * 1000);
  const [day = '', time = ''] = rounded.toISOString().slice(0, 19).split('T');
  if (DAY_ZERO.test(day)) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}

import type { Sheet } from '../content.ts';

const MAX_ROWS = 1000;
const MAX_COLUMNS = 100;
const MAX_CELL_LENGTH = 1000;
const MAX_LENGTH = 500_000;

/** Takes a table row by row, and keeps as much as a preview shows. */
export class SheetBuilder {
  readonly sheet: Sheet;
  #length = 0;

  constructor(name: string) {
    this.sheet = { name, rows: [], rowCount: 0, columnCount: 0 };
  }

  add(cells: string[]): void {
    const { sheet } = this;
    sheet.rowCount += 1;
    sheet.columnCount = Math.max(sheet.columnCount, cells.length);
    if (sheet.rows.length === MAX_ROWS || this.#length > MAX_LENGTH) return;
    const row = cells
      .slice(0, MAX_COLUMNS)
      .map((cell) => (cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH)}…` : cell));
    this.#length += row.join(',').length;
    sheet.rows.push(row);
  }
}

import { MISSING } from './notations.ts';
import { type Db, literal, matches, textRows } from './sql.ts';

/** Answers questions about all of a column's values, with as few passes over them as it can. */
export class Column {
  /** SQL for its text, and for the same with NULL where a value is missing. */
  readonly text: string;
  readonly value: string;
  /** Values that have turned up. They rule out most patterns without another pass. */
  readonly seen: string[] = [];
  readonly #db: Db;
  readonly #table: string;

  constructor(db: Db, table: string, text: string) {
    this.#db = db;
    this.#table = table;
    this.text = text;
    this.value = `if(${text} IN (${MISSING.map(literal).join()}), NULL, ${text})`;
  }

  /** The same column with its text rewritten. */
  rewritten(text: string): Column {
    return new Column(this.#db, this.#table, text);
  }

  /** The first value that meets a condition, passing over missing ones. */
  async find(condition: string): Promise<string | undefined> {
    const where = `(${condition}) AND ${this.value} IS NOT NULL`;
    const [row] = await textRows(
      this.#db,
      `SELECT ${this.text} FROM ${this.#table} WHERE ${where} LIMIT 1`,
    );
    if (row?.[0]) this.seen.push(row[0]);
    return row?.[0];
  }

  async has(condition: string): Promise<boolean> {
    return (await this.find(condition)) !== undefined;
  }

  /** Whether every value matches the pattern, and none meets `unless`. */
  async fits(pattern: string, unless = 'false'): Promise<boolean> {
    if (this.misfit(pattern) !== undefined) return false;
    return !(await this.has(`NOT ${matches(this.text, pattern)} OR ${unless}`));
  }

  misfit(pattern: string): string | undefined {
    const whole = new RegExp(`^(${pattern})$`, 'u');
    return this.seen.find((value) => !whole.test(value));
  }

  /** The value of an aggregate over the column, or over its first rows. */
  async measure(aggregate: string, rows: number | 'ALL' = 'ALL'): Promise<string> {
    const [row] = await textRows(
      this.#db,
      `SELECT ${aggregate} FROM (FROM ${this.#table} LIMIT ${rows})`,
    );
    return row?.[0] ?? '';
  }
}

import type { DuckDBConnection } from '@duckdb/node-api';

export type Db = DuckDBConnection;

export const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;
export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;
export const matches = (value: string, pattern: string) =>
  `regexp_full_match(${value}, ${literal(pattern)})`;

/** Rows of text, with NULL as the empty string. */
export async function textRows(db: Db, sql: string): Promise<string[][]> {
  const rows = (await db.runAndReadAll(sql)).getRows();
  return rows.map((row) => row.map((cell) => String(cell ?? '')));
}

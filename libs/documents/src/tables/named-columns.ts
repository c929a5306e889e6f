import { type Db, literal, textRows } from './sql.ts';

/** Parts of a query that can reach a column without naming it. */
const INDIRECT = new Set<unknown>(['STAR', 'POSITIONAL_REFERENCE', 'SUBQUERY']);

/**
 * The names, in lower case, that a plain SELECT from `data` uses. Undefined for any other SQL, which
 * may use every column. DuckDB parses it, and runs nothing.
 */
export async function namedColumns(db: Db, sql: string): Promise<Set<string> | undefined> {
  const [[tree = '{}'] = []] = await textRows(db, `SELECT json_serialize_sql(${literal(sql)})`);
  const names = new Set<string>();
  const sources: unknown[] = [];
  let isIndirect = false;
  JSON.parse(tree, (key, value: unknown) => {
    if (key === 'from_table') sources.push(value);
    if (key === 'class' && INDIRECT.has(value)) isIndirect = true;
    if (key === 'column_names' && Array.isArray(value)) {
      for (const name of value) names.add(String(name).toLowerCase());
    }
    return value;
  });
  const isPlain = !isIndirect && sources.length === 1 && isData(sources[0]) && !names.has('data');
  return isPlain ? names : undefined;
}

function isData(source: unknown): boolean {
  if (typeof source !== 'object' || source === null) return false;
  return (
    'table_name' in source && source.table_name === 'data' && 'alias' in source && !source.alias
  );
}

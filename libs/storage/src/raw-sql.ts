import { sqltag } from '@prisma/client/runtime/client';
import type pg from 'pg';

/** The part of a Prisma client or transaction that runs SQL. */
export type RawSql = {
  $queryRaw<Rows extends object[]>(
    text: TemplateStringsArray,
    ...values: unknown[]
  ): Promise<Rows[number][]>;
  $queryRawUnsafe<Row extends object>(text: string, ...values: unknown[]): Promise<Row[]>;
  $executeRaw(text: TemplateStringsArray, ...values: unknown[]): Promise<number>;
  $executeRawUnsafe(text: string, ...values: unknown[]): Promise<number>;
};

/** The same calls on a plain connection, as prepared statements. */
export function rawSqlOn(client: pg.ClientBase, nameOf: (text: string) => string): RawSql {
  const run = <Row extends object>({ text, values }: { text: string; values: unknown[] }) =>
    client.query<Row>({ name: nameOf(text), text, values });
  return {
    $queryRaw: async (text, ...values) => (await run(sqltag(text, ...values))).rows,
    $queryRawUnsafe: async <Row extends object>(text: string, ...values: unknown[]) =>
      (await run<Row>({ text, values })).rows,
    $executeRaw: async (text, ...values) => (await run(sqltag(text, ...values))).rowCount ?? 0,
    $executeRawUnsafe: async (text, ...values) => (await run({ text, values })).rowCount ?? 0,
  };
}

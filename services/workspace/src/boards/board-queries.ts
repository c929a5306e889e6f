import { type Actor, AppError, notFound } from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { Prisma } from '../generated/client.ts';
import { maySee } from './access.ts';
import { cardIdsOf } from './card-refs.ts';
import { CARD, type CardRow, COLUMN, type ColumnRow, PROJECT, type ProjectRow } from './rows.ts';

export function findProjects(db: RawSql, actor: Actor, ids: string[]) {
  return db.$queryRaw<ProjectRow[]>`
    SELECT ${PROJECT} FROM workspace.projects p
    WHERE p.id = ANY(${ids}::uuid[]) AND ${maySee(actor)}`;
}

/** Left to right. */
export function findColumns(db: RawSql, actor: Actor, by: 'id' | 'project_id', ids: string[]) {
  return db.$queryRaw<ColumnRow[]>`
    SELECT ${COLUMN} FROM workspace.columns l JOIN workspace.projects p ON p.id = l.project_id
    WHERE l.${Prisma.raw(by)} = ANY(${ids}::uuid[]) AND l.deleted_at IS NULL AND ${maySee(actor)}
    ORDER BY l.position, l.id`;
}

/** In the order of `ids`. */
export function findCards(db: RawSql, actor: Actor, ids: string[], { inTrash = false } = {}) {
  return db.$queryRaw<CardRow[]>`
    SELECT ${CARD} FROM workspace.cards c JOIN workspace.projects p ON p.id = c.project_id
    WHERE c.id = ANY(${ids}::uuid[]) AND (${inTrash} OR c.deleted_at IS NULL) AND ${maySee(actor)}
    ORDER BY array_position(${ids}::uuid[], c.id)`;
}

/** By id or key. */
export async function findNamedCards(db: RawSql, actor: Actor, refs: string[]) {
  const ids = [...(await cardIdsOf(db, actor, refs)).values()];
  return ids.length > 0 ? findCards(db, actor, ids) : [];
}

/** The answer to a call that names one card and may bring more. */
export function firstAndMore([first, ...more]: CardRow[]) {
  if (!first) throw notFound('card');
  return { ...first, more };
}

/** How many cards each project or column has. One with none is left out. */
export async function countCards(
  db: RawSql,
  actor: Actor,
  by: 'project_id' | 'column_id',
  ids: string[],
): Promise<Map<string, number>> {
  const rows = await db.$queryRaw<{ id: string; count: number }[]>`
    SELECT c.${Prisma.raw(by)} AS id, count(*)::int
    FROM workspace.cards c JOIN workspace.projects p ON p.id = c.project_id
    WHERE c.${Prisma.raw(by)} = ANY(${ids}::uuid[]) AND c.deleted_at IS NULL AND ${maySee(actor)}
    GROUP BY 1`;
  return new Map(rows.map((row) => [row.id, row.count]));
}

/** The column with this id or name, or else the first. Its errors list the choices. */
export function pickColumn(columns: ColumnRow[], ref?: string | null): ColumnRow {
  const wanted = ref?.toLowerCase();
  const [found, another] = wanted
    ? columns.filter(({ id, name }) => id === wanted || name.toLowerCase() === wanted)
    : columns.slice(0, 1);
  if (found && !another) return found;
  const choices = columns.map(({ id, name }) => `"${name}" (${id})`).join(', ');
  throw found
    ? new AppError('INVALID', `Several columns are called "${ref}". Use an id: ${choices}.`)
    : new AppError('NOT_FOUND', `This board has no column "${ref}". It has ${choices}.`);
}

import { generateKeyBetween } from 'fractional-indexing';
import { notFound } from '#libs/contracts';
import type { Work } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';
import { maySee } from './access.ts';
import { findColumns, pickColumn } from './board-queries.ts';
import { placeAt, type Placement, positionBetween } from './positions.ts';
import { CARD, type CardRow } from './rows.ts';

/**
 * The end of a column, for a new card. It checks access and keeps the column from being deleted,
 * but locks no board: cards that are made at once share a position, and their ids order them.
 */
export async function placeNewCard(work: Work, projectId: string, columnRef?: string | null) {
  const { tx, actor } = work;
  let only = Prisma.empty;
  if (columnRef) {
    const columns = await findColumns(tx, actor, 'project_id', [projectId]);
    if (columns.length === 0) throw notFound('project');
    only = Prisma.sql`AND l.id = ${pickColumn(columns, columnRef).id}::uuid`;
  }
  const [column] = await tx.$queryRaw<{ id: string; last: string | null }[]>`
    SELECT l.id, (SELECT encode(c.position, 'escape') FROM workspace.cards c
      WHERE c.column_id = l.id ORDER BY c.position DESC LIMIT 1) AS last
    FROM workspace.columns l JOIN workspace.projects p ON p.id = l.project_id
    WHERE p.id = ${projectId}::uuid AND l.deleted_at IS NULL AND ${maySee(actor)} ${only}
    ORDER BY l.position, l.id LIMIT 1 FOR KEY SHARE OF l`;
  if (!column) throw notFound(columnRef ? 'column' : 'project');
  return { columnId: column.id, position: generateKeyBetween(column.last, null) };
}

/** A place above `before`, which is in the column, or else at its end. The board must be locked. */
export async function placeCard(
  { tx }: Work,
  moved: CardRow,
  columnId: string,
  before: CardRow | undefined,
): Promise<Placement<CardRow>> {
  const inColumn = Prisma.sql`
    SELECT ${CARD} FROM workspace.cards c
    WHERE c.column_id = ${columnId}::uuid AND c.deleted_at IS NULL`;
  const higher = before
    ? Prisma.sql`AND (c.position, c.id) < (${before.position}::text::bytea, ${before.id}::uuid)`
    : Prisma.empty;
  const [above] = await tx.$queryRaw<CardRow[]>`
    ${inColumn} ${higher} ORDER BY c.position DESC, c.id DESC LIMIT 1`;
  const inPlace = above?.id === moved.id || before?.id === moved.id;
  const position = inPlace ? moved.position : positionBetween(above, before);
  if (position) return { position, shifted: [] };

  const others = await tx.$queryRaw<CardRow[]>`
    ${inColumn} AND c.id <> ${moved.id}::uuid ORDER BY c.position, c.id`;
  return placeAt(others, before ? others.findIndex(({ id }) => id === before.id) : others.length);
}

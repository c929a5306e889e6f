import { type Actor, notFound, type Project } from '#libs/contracts';
import type { Revision, Work } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';
import { maySee, requireOpen } from './access.ts';
import { nextCardNumber } from './card-numbers.ts';
import { placeAt, positionsBetween } from './positions.ts';
import { CARD, type CardRow } from './rows.ts';

type ColumnEnd = Pick<Project, 'key' | 'archived' | 'visibility' | 'memberIds'> & {
  columnId: string;
  /** The position of the column's lowest card. */
  last: string | null;
  number: number;
};

/**
 * The end of a column, by default the first, and a number for a new card, in one statement.
 * It checks access and keeps the column from being deleted, but locks no board: cards that are made
 * at once share a position, and their ids order them.
 */
export async function reserveEnd(
  { tx, actor }: Work,
  projectId: string,
  columnId?: string,
): Promise<ColumnEnd> {
  const [end] = await tx.$queryRaw<ColumnEnd[]>`
    WITH place AS (
      SELECT l.id AS "columnId", p.key, p.archived, p.visibility::text,
        p.member_ids::text[] AS "memberIds",
        (SELECT encode(c.position, 'escape') FROM workspace.cards c
          WHERE c.column_id = l.id ORDER BY c.position DESC LIMIT 1) AS last
      FROM workspace.columns l JOIN workspace.projects p ON p.id = l.project_id
      WHERE p.id = ${projectId}::uuid AND l.deleted_at IS NULL AND ${maySee(actor)}
        ${columnId ? Prisma.sql`AND l.id = ${columnId}::uuid` : Prisma.empty}
      ORDER BY l.position, l.id LIMIT 1 FOR KEY SHARE OF l)
    SELECT *, ${nextCardNumber(projectId)} AS number FROM place`;
  if (!end) throw notFound(columnId ? 'column' : 'project');
  requireOpen(end);
  return end;
}

export function stampOf(actor: Actor) {
  return { changedByRunId: actor.run?.id ?? null, updatedAt: new Date().toISOString() };
}

const sortKey = (card: CardRow) => `${card.position} ${card.id}`;

/**
 * Puts cards, in their order, above `before`, which is in the column, or else at its end. Gives a
 * revision for each, then for the neighbours that make room. The board must be locked.
 */
export async function placeCards(
  { tx }: Work,
  moved: CardRow[],
  columnId: string,
  before: CardRow | undefined,
): Promise<Revision<CardRow>[]> {
  const others = Prisma.sql`
    SELECT ${CARD} FROM workspace.cards c JOIN workspace.projects p ON p.id = c.project_id
    WHERE c.column_id = ${columnId}::uuid AND c.deleted_at IS NULL
      AND c.id <> ALL(${moved.map(({ id }) => id)}::uuid[])`;
  const spot = before && Prisma.sql`(${before.position}::text::bytea, ${before.id}::uuid)`;
  const [above] = await tx.$queryRaw<CardRow[]>`
    ${others} ${spot ? Prisma.sql`AND (c.position, c.id) < ${spot}` : Prisma.empty}
    ORDER BY c.position DESC, c.id DESC LIMIT 1`;
  const [below] = moved.some(({ id }) => id === before?.id)
    ? await tx.$queryRaw<CardRow[]>`
        ${others} AND (c.position, c.id) > ${spot} ORDER BY c.position, c.id LIMIT 1`
    : [before];
  const at = (positions: string[]) =>
    moved.map((item, index) => ({ item, patch: { columnId, position: positions[index] } }));

  const wanted = [above ?? [], moved, below ?? []].flat();
  const inOrder = wanted.map(sortKey).every((key, index, keys) => key > (keys[index - 1] ?? ''));
  if (inOrder && moved.every((card) => card.columnId === columnId)) return at([]);
  const between = positionsBetween(above, below, moved.length);
  if (between) return at(between);

  const siblings = await tx.$queryRaw<CardRow[]>`${others} ORDER BY c.position, c.id`;
  const index = below ? siblings.findIndex(({ id }) => id === below.id) : siblings.length;
  const { positions, shifted } = placeAt(siblings, index, moved.length);
  return [...at(positions), ...shifted];
}

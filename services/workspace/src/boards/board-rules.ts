import { isDeepStrictEqual } from 'node:util';
import { generateKeyBetween } from 'fractional-indexing';
import { type Actor, AppError, hasRole, MAX_COLUMNS } from '#libs/contracts';
import type { Work } from '../changes/items.ts';
import { requireOpen } from './access.ts';
import { plannedDays } from './card-edits.ts';
import { stampOf } from './card-places.ts';
import type { CardRow, ColumnRow, ProjectRow } from './rows.ts';

export function requireSharer(actor: Actor, project: ProjectRow): void {
  if (project.memberIds.includes(actor.userId) || hasRole(actor, 'ADMIN')) return;
  throw new AppError('FORBIDDEN', "Only a project's members and admins change who sees it.");
}

/** One day may go back while the other keeps a later change. */
function checkDays(next: CardRow | ProjectRow, previous: CardRow | ProjectRow): void {
  if (next.startOn !== previous.startOn || next.dueOn !== previous.dueOn)
    plannedDays(previous, next);
}

export function settleProject({ actor }: Work, next: ProjectRow, previous: ProjectRow) {
  checkDays(next, previous);
  const accessOf = ({ visibility, memberIds }: ProjectRow) => [visibility, memberIds];
  if (!isDeepStrictEqual(accessOf(next), accessOf(previous))) requireSharer(actor, previous);
  return {};
}

/** The columns of a board that is not archived, left to right, whether or not it is in the trash. */
export async function openColumnIds({ tx }: Work, projectId: string): Promise<string[]> {
  const columns = await tx.$queryRaw<{ id: string; archived: boolean }[]>`
    SELECT l.id, p.archived FROM workspace.columns l JOIN workspace.projects p ON p.id = l.project_id
    WHERE p.id = ${projectId}::uuid AND l.deleted_at IS NULL ORDER BY l.position, l.id`;
  columns.forEach(requireOpen);
  return columns.map(({ id }) => id);
}

export async function settleColumn(work: Work, next: ColumnRow, previous: ColumnRow) {
  const { length } = await openColumnIds(work, next.projectId);
  if (previous.deletedAt && !next.deletedAt && length >= MAX_COLUMNS) {
    throw new AppError('TOO_LARGE', `A board has at most ${MAX_COLUMNS} columns.`);
  }
  if (previous.deletedAt || !next.deletedAt) return {};
  if (length === 1) throw new AppError('CONFLICT', 'A board keeps at least one column.');
  // New cards do not lock the board. This waits for those on their way into the column.
  await work.tx.$executeRaw`SELECT FROM workspace.columns WHERE id = ${next.id}::uuid FOR UPDATE`;
  const cardCount = await work.tx.$executeRaw`
    SELECT FROM workspace.cards WHERE column_id = ${next.id}::uuid AND deleted_at IS NULL LIMIT 1`;
  if (cardCount > 0) {
    throw new AppError('CONFLICT', 'The column still has cards. Move or delete them first.');
  }
  return {};
}

/** A card whose column has gone goes to the end of the first. */
export async function settleCard(work: Work, next: CardRow, previous: CardRow) {
  checkDays(next, previous);
  const stamp = stampOf(work.actor);
  const columnIds = await openColumnIds(work, next.projectId);
  if (columnIds.includes(next.columnId)) return stamp;
  // Its earlier column may have been purged, so it is stored in one that exists.
  if (next.deletedAt) return { ...stamp, columnId: await keptColumnId(work, next, previous) };
  const [columnId] = columnIds;
  const [last] = await work.tx.$queryRaw<{ position: string }[]>`
    SELECT encode(c.position, 'escape') AS position FROM workspace.cards c
    WHERE c.column_id = ${columnId}::uuid ORDER BY c.position DESC LIMIT 1`;
  return { ...stamp, columnId, position: generateKeyBetween(last?.position ?? null, null) };
}

async function keptColumnId({ tx }: Work, next: CardRow, previous: CardRow): Promise<string> {
  const found =
    await tx.$executeRaw`SELECT FROM workspace.columns WHERE id = ${next.columnId}::uuid`;
  return found > 0 ? next.columnId : previous.columnId;
}

import { AppError, type File, type Folder, notFound, requireRole } from '#libs/contracts';
import type { Kind, Work } from '../changes/kind.ts';
import { tableOf } from '../changes/kinds.ts';
import { mayChange, OUT_OF_TRASH } from './access.ts';
import { checkOpen } from './places.ts';
import type { FolderRow, Listed } from './rows.ts';

/** Locks those of the files or folders that the actor sees. FORBIDDEN if it may only read one. */
export async function lockEntries<Row extends FolderRow>(
  { tx, actor }: Pick<Work, 'tx' | 'actor'>,
  kind: Kind<Row, string>,
  ids: string[],
): Promise<Row[]> {
  const found = await tx.$queryRaw<{ id: string; editable: boolean; projectId: string | null }[]>`
    SELECT i.id, i.project_id AS "projectId", ${mayChange(actor)} AS editable FROM ${tableOf(kind)} i
    WHERE i.id = ANY(${ids}::uuid[]) AND ${kind.visible(actor)} AND ${OUT_OF_TRASH}
    ORDER BY i.id FOR NO KEY UPDATE OF i`;
  if (found.length === 0) return [];
  requireRole(actor, 'MEMBER');
  if (found.some(({ editable }) => !editable)) {
    throw new AppError('FORBIDDEN', 'This file was only shared with you. Ask its owner.');
  }
  await checkOpen(
    tx,
    found.map(({ projectId }) => projectId),
  );
  return kind.load(
    tx,
    found.map(({ id }) => id),
  );
}

export async function lockFile<Row extends FolderRow>(
  work: Pick<Work, 'tx' | 'actor'>,
  kind: Kind<Row, string>,
  id: string,
): Promise<Row> {
  const [file] = await lockEntries(work, kind, [id]);
  if (!file) throw notFound('file');
  return file;
}

/** What a write has just stored, in the order of `ids`. */
export async function readBack<Entry extends File | Folder>(
  { tx, actor }: Work,
  listed: Listed<Entry>,
  ids: string[],
): Promise<Entry[]> {
  if (ids.length === 0) return [];
  const rows = await tx.$queryRaw<
    Entry[]
  >`${listed.select(actor)} WHERE i.id = ANY(${ids}::uuid[])`;
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function readOneBack<Entry extends Folder>(
  work: Work,
  listed: Listed<Entry>,
  id: string,
) {
  const [entry] = await readBack(work, listed, [id]);
  if (!entry) throw notFound('file');
  return entry;
}

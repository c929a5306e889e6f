import { type Actor, AppError, id } from '#libs/contracts';
import type { RawSql } from '#libs/storage';

const CARD_KEY = /^([a-z][a-z0-9]*)-(\d{1,9})$/i;

export function noSuchCard(ref: string): AppError {
  return new AppError('NOT_FOUND', `No such card (${ref}), or you do not have access to it.`);
}

/**
 * Turns keys such as WEB-12 into ids, and keeps ids as they are. What names nothing is left out.
 * It checks only the team: whoever reads the card checks access.
 */
export async function cardIdsOf(db: RawSql, { teamId }: Actor, refs: string[]) {
  const ids = new Map(refs.filter((ref) => id.safeParse(ref).success).map((ref) => [ref, ref]));
  const keys = refs.flatMap((ref) => {
    const [, key, number] = CARD_KEY.exec(ref) ?? [];
    return key ? [{ ref, key: key.toUpperCase(), number }] : [];
  });
  if (keys.length === 0) return ids;
  const rows = await db.$queryRaw<{ ref: string; id: string }[]>`
    SELECT given.ref, c.id
    FROM json_to_recordset(${JSON.stringify(keys)}::text::json) AS given(ref text, key text, number int)
    JOIN workspace.project_keys k ON k.team_id = ${teamId}::uuid AND k.key = given.key
    JOIN workspace.cards c ON c.project_id = k.project_id AND c.number = given.number`;
  for (const row of rows) ids.set(row.ref, row.id);
  return ids;
}

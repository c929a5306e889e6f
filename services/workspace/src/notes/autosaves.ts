import type { Work } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';
import { lineage } from './access.ts';
import { mergeCleanly } from './merge.ts';

/** A save that removes more characters starts a new version, so that they can be restored. */
const MAX_FOLDED_REMOVAL = 100;

/**
 * Folds the edit's earlier save of this note into the one just recorded, so that the log holds one
 * copy of the text for a sitting and not one for each pause. The record then starts from the text
 * as it would be without this edit, which keeps what others saved in between. A save from
 * before the note was shared or moved stays apart, because it may hold a private draft.
 */
export async function foldIntoLastSave({ tx, log, actor }: Work, noteId: string): Promise<void> {
  const text = log.records.at(-1)?.fields.markdown;
  if (!actor.editId || typeof text?.before !== 'string' || typeof text.after !== 'string') return;
  if (text.before.length - text.after.length > MAX_FOLDED_REMOVAL) return;
  const [earlier] = await tx.$queryRaw<{ id: string; before: string; after: string }[]>`
    SELECT id, fields #>> '{markdown,before}' AS before, fields #>> '{markdown,after}' AS after
    FROM workspace.changes h
    WHERE entity_id = ${noteId}::uuid AND root_cause_id = ${actor.editId}::uuid AND run_id IS NULL
      AND user_id = ${actor.userId}::uuid AND action = 'UPDATED' AND fields - 'markdown' = '{}'
      AND NOT EXISTS (SELECT FROM workspace.notes i, LATERAL ${lineage(Prisma.sql`SELECT id FROM n`)} above
        JOIN workspace.changes ON entity_id = above.id
        WHERE i.id = h.entity_id AND seq > h.seq AND jsonb_exists_any(fields, ARRAY['visibility', 'parentId']))
    ORDER BY seq DESC LIMIT 1`;
  if (!earlier) return;
  const without = mergeCleanly(earlier.after, text.before, earlier.before);
  if (without === null || without === text.after) return;
  text.before = without;
  await tx.$executeRaw`DELETE FROM workspace.changes WHERE id = ${earlier.id}::uuid`;
}

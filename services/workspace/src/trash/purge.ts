import type { RawSql } from '#libs/storage';
import { contentsOf, idsByType, type Ref } from '../changes/containment.ts';
import { type Kinds, tableOf } from '../changes/kinds.ts';
import { ID_PATTERN } from '../changes/references.ts';

/** Erases locked items, all that they hold, and every copy of their content. Call the result after the commit. */
export async function purge(tx: RawSql, kinds: Kinds, roots: Ref[]) {
  for (const [type, ids] of idsByType(roots)) await kinds.get(type).vacate?.(tx, ids);
  const rootIds = roots.map(({ id }) => id);
  const all = [...roots, ...(await contentsOf(tx, kinds, rootIds, { inTrash: true }))];
  const groups = idsByType(all);
  const afterwards: ((() => Promise<unknown>) | undefined)[] = [];
  for (const [type, ids] of groups) afterwards.push(await kinds.get(type).purging?.(tx, ids));
  for (const [type, ids] of groups.toReversed()) {
    await tx.$executeRaw`DELETE FROM ${tableOf(kinds.get(type))} WHERE id = ANY(${ids}::uuid[])`;
  }
  await eraseTraces(
    tx,
    groups.flatMap(([, ids]) => ids),
  );
  return () => Promise.all(afterwards.flatMap((work) => work?.() ?? []));
}

/**
 * Each item's history becomes one empty PURGED record, which tells other services to forget it.
 * A receipt stays, emptied, so that a late repeat of its request is refused and not done again.
 */
async function eraseTraces(tx: RawSql, ids: string[]): Promise<void> {
  await tx.$executeRaw`
    WITH purged AS (SELECT unnest(${ids}::uuid[]) AS id),
    history AS (
      DELETE FROM workspace.changes WHERE entity_id = ANY(${ids}::uuid[])
      RETURNING seq, team_id, user_id, channel, entity_type, entity_id, scope_id, version),
    told AS (
      INSERT INTO workspace.changes
        (id, team_id, user_id, channel, entity_type, entity_id, scope_id, action, label, version, fields)
      SELECT DISTINCT ON (entity_id) gen_random_uuid(), team_id, user_id, channel, entity_type,
        entity_id, scope_id, 'PURGED', '', version + 1, '{}'::jsonb
      FROM history ORDER BY entity_id, seq DESC),
    backlinks AS (
      DELETE FROM workspace.item_references
      WHERE from_id = ANY(${ids}::uuid[]) OR to_id = ANY(${ids}::uuid[])),
    notified AS (DELETE FROM workspace.notifications WHERE item_id = ANY(${ids}::uuid[])),
    reports AS (
      DELETE FROM workspace.imports
      WHERE file_id = ANY(${ids}::uuid[]) OR created_ids && ${ids}::uuid[] RETURNING id)
    UPDATE workspace.receipts SET request = 'purged', output = 'null'
    WHERE (team_id, key) IN (
      SELECT team_id, key
      FROM workspace.receipts, regexp_matches(output::text, ${ID_PATTERN}, 'g') AS named
      WHERE team_id IN (SELECT team_id FROM history)
        AND named[1]::uuid IN (SELECT id FROM purged UNION SELECT id FROM reports))`;
}

import type { Item, Kind, Work } from './kind.ts';

export const ID_PATTERN = '([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})';
const ITEM_PATH = new RegExp(`/[a-z_]+/${ID_PATTERN}`, 'g');

/** The ids in a text's `/TYPE/ID` paths. */
export function idsIn(text: string): string[] {
  return [...text.matchAll(ITEM_PATH)].flatMap(([, id]) => id ?? []);
}

/** Keeps the backlinks in step. It makes no query unless what an item refers to has changed. */
export async function storeReferences<T extends Item>(
  { tx }: Work,
  kind: Kind<T, string>,
  versions: { before?: T; after: T }[],
): Promise<void> {
  const targetsOf = (item?: T) => new Set(item && kind.refersTo?.(item));
  const changes = versions.flatMap(({ before, after }) => {
    const now = targetsOf(after);
    const differing = [...now.symmetricDifference(targetsOf(before))];
    return differing.map((target) => ({ source: after.id, target, added: now.has(target) }));
  });
  if (changes.length === 0) return;
  await tx.$executeRaw`
    WITH given AS (
      SELECT * FROM json_to_recordset(${JSON.stringify(changes)}::text::json)
        AS given(source uuid, target uuid, added boolean)),
    dropped AS (
      DELETE FROM workspace.item_references USING given
      WHERE from_id = source AND to_id = target AND NOT added)
    INSERT INTO workspace.item_references (from_id, to_id)
    SELECT source, target FROM given WHERE added ON CONFLICT DO NOTHING`;
}

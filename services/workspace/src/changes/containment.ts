import type { EntityType } from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { Prisma } from '../generated/client.ts';
import type { Item, Work } from './kind.ts';
import { type Kinds, type Located, tableOf } from './kinds.ts';

export type Ref = { id: string; type: EntityType };
export type Content = Ref & { holderId: string };
export type Locked = Located & { item: Item };

export function idsByType(refs: Ref[]): [EntityType, string[]][] {
  const groups = [...Map.groupBy(refs, ({ type }) => type)];
  return groups.map(([type, group]) => [type, [...new Set(group.map(({ id }) => id))]]);
}

/**
 * All that the items hold, at any depth and whoever may see it, the outermost first. An item comes
 * once for each of them that holds it directly.
 */
export async function contentsOf(
  db: RawSql,
  kinds: Kinds,
  ids: string[],
  { inTrash = false, onlyParts = false } = {},
): Promise<Content[]> {
  const sought = kinds.all().filter((kind) => kind.part || !onlyParts);
  const reached = new Set(ids);
  const levels: Content[][] = [];
  for (let holders = ids; holders.length > 0;) {
    const selects = sought.flatMap((kind) =>
      kind.within.map(
        (column) => Prisma.sql`
          SELECT id, ${kind.entityType}::text AS type, ${Prisma.raw(column)} AS "holderId"
          FROM ${tableOf(kind)} WHERE ${Prisma.raw(column)} = ANY(${holders}::uuid[])
            AND (${inTrash} OR deleted_at IS NULL)`,
      ),
    );
    const level = await db.$queryRaw<Content[]>`${Prisma.join(selects, ' UNION ALL ')}`;
    levels.push(level);
    holders = [...new Set(level.map(({ id }) => id)).difference(reached)];
    for (const id of holders) reached.add(id);
  }
  return levels.flat();
}

/** Locks those of the items that the actor may see, after their containers, and reads them whole. */
export async function lockItems(
  { tx, actor }: Work,
  kinds: Kinds,
  ids: string[],
  types?: EntityType[],
): Promise<Map<string, Locked>> {
  const chains = [...(await kinds.locate(tx, actor, ids, types)).values()].map((found) =>
    [found, ...found.containers].toReversed(),
  );
  for (let depth = 0; chains.some((chain) => chain[depth]); depth++) {
    const level = idsByType(chains.flatMap((chain) => chain[depth] ?? []));
    for (const [type, group] of level.toSorted(([a], [b]) => a.localeCompare(b))) {
      await tx.$executeRaw`
        SELECT FROM ${tableOf(kinds.get(type))} WHERE id = ANY(${group}::uuid[])
        ORDER BY id FOR NO KEY UPDATE`;
    }
  }
  // Access and the trash may have changed during the wait for the locks.
  const located = await kinds.locate(tx, actor, ids, types);
  const locked = new Map<string, Locked>();
  for (const [type, group] of idsByType([...located.values()])) {
    for (const item of await kinds.get(type).load(tx, group)) {
      const found = located.get(item.id);
      if (found) locked.set(item.id, { ...found, item });
    }
  }
  return locked;
}

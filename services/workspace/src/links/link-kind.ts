import type { Actor } from '#libs/contracts';
import type { Item, Kind } from '../changes/kind.ts';
import type { Kinds } from '../changes/kinds.ts';
import { Prisma } from '../generated/client.ts';

/** One row serves a pair for good: linking again takes it out of the trash. */
export type Link = Item & { fromId: string; toId: string; label: string };

/** A `Link`, from `workspace.links i`. */
export const LINK = Prisma.raw(`
  i.id, i.from_id AS "fromId", i.to_id AS "toId", i.label, i.version, to_json(i.deleted_at) AS "deletedAt"`);

export function linkKind(kinds: Kinds): Kind<Link> {
  const seesEnd = (actor: Actor) =>
    kinds.headsSql(actor, kinds.addressable(), () => Prisma.sql`i.id = ends.id`);
  return {
    entityType: 'LINK',
    table: 'links',
    label: 'i.label',
    within: ['from_id', 'to_id'],
    logged: ['fromId', 'toId'],
    placing: [],
    part: true,
    labelOf: (link) => link.label,
    scopeOf: () => null,
    inGroups: true,
    visible: (actor) => Prisma.sql`2 = (
      SELECT count(*) FROM unnest(ARRAY[i.from_id, i.to_id]) AS ends(id), LATERAL (${seesEnd(actor)}) seen)`,
    load: (db, ids) => db.$queryRaw<Link[]>`
      SELECT ${LINK} FROM workspace.links i WHERE i.id = ANY(${ids}::uuid[])`,
    put: ({ tx }, links) => tx.$executeRaw`
      INSERT INTO workspace.links (id, from_id, to_id, label, version, deleted_at)
      SELECT * FROM json_to_recordset(${JSON.stringify(links)}::text::json)
        AS given(id uuid, "fromId" uuid, "toId" uuid, label text, version int, "deletedAt" timestamptz)
      ON CONFLICT (id) DO UPDATE SET version = excluded.version, deleted_at = excluded.deleted_at`,
  };
}

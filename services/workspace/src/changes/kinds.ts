import { Injectable } from '@nestjs/common';
import { type Actor, type EntityType, groupOf, hasRole, type ItemHead } from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { Prisma } from '../generated/client.ts';
import type { AnyKind } from './kind.ts';

/** An item as far as its own row tells: `inTrash` says nothing of its containers. */
export type Head = ItemHead & { editable: boolean };

/** `containers` runs from the nearest outwards, and `inTrash` is true if any of them is. */
export type Located = Head & { containers: Head[]; trashedItself: boolean };

export const tableOf = (kind: AnyKind) => Prisma.raw(`workspace.${kind.table}`);

/** The registry of kinds, and what can be asked of all of them at once. */
@Injectable()
export class Kinds {
  private readonly byType = new Map<EntityType, AnyKind>();

  add(...kinds: AnyKind[]): void {
    for (const kind of kinds) this.byType.set(kind.entityType, closedToGroups(kind));
  }

  get(type: EntityType): AnyKind {
    const kind = this.byType.get(type);
    if (!kind) throw new Error(`No module has registered the kind ${type}.`);
    return kind;
  }

  all(types?: EntityType[] | null): AnyKind[] {
    return [...this.byType.values()].filter((kind) => types?.includes(kind.entityType) ?? true);
  }

  /** Links are reached only through their ends, whose kinds decide who sees them. */
  addressable(): AnyKind[] {
    return this.all().filter((kind) => kind.entityType !== 'LINK');
  }

  /** SQL for the `Head`s that the actor may see and that meet a condition on `i`. */
  headsSql(actor: Actor, kinds: AnyKind[], where: (kind: AnyKind) => Prisma.Sql): Prisma.Sql {
    const selects = kinds.map((kind) => {
      const container = [...kind.within.map((name) => `i.${name}`), 'NULL::uuid'].join(', ');
      return Prisma.sql`
        SELECT i.id, ${kind.entityType}::text AS type, ${Prisma.raw(kind.label)} AS label,
          COALESCE(${Prisma.raw(container)}) AS "containerId", i.deleted_at IS NOT NULL AS "inTrash",
          i.deleted_at AS "deletedAt",
          (${hasRole(actor, 'MEMBER')} AND (${kind.editable?.(actor) ?? Prisma.sql`true`})) IS TRUE AS editable
        FROM ${tableOf(kind)} i WHERE (${where(kind)}) AND (${kind.visible(actor)})`;
    });
    return Prisma.join(selects, ' UNION ALL ');
  }

  /** Those of the items that the actor may see, in the trash or not. `types` saves look-ups. */
  async heads(db: RawSql, actor: Actor, ids: string[], types?: EntityType[]): Promise<Head[]> {
    const kinds = types ? this.all(types) : this.addressable();
    if (ids.length === 0 || kinds.length === 0) return [];
    const where = Prisma.sql`i.id = ANY(${[...new Set(ids)]}::uuid[])`;
    return db.$queryRaw<Head[]>`${this.headsSql(actor, kinds, () => where)}`;
  }

  /** The same by id, with their containers. It takes one query for each level of nesting. */
  async locate(
    db: RawSql,
    actor: Actor,
    ids: string[],
    types?: EntityType[],
  ): Promise<Map<string, Located>> {
    const found = await this.heads(db, actor, ids, types);
    const known = new Map<string, Head>();
    for (let level = found; level.length > 0;) {
      for (const head of level) known.set(head.id, head);
      const above = level.flatMap(({ containerId: id }) => (id && !known.has(id) ? [id] : []));
      level = await this.heads(db, actor, above);
    }
    return new Map(found.map((head) => [head.id, withContainers(head, known)]));
  }
}

function closedToGroups(kind: AnyKind): AnyKind {
  if (kind.inGroups) return kind;
  return {
    ...kind,
    visible: (actor) => (groupOf(actor) ? Prisma.sql`false` : kind.visible(actor)),
  };
}

function withContainers(head: Head, known: Map<string, Head>): Located {
  const chain = new Set([head]);
  for (const { containerId } of chain) {
    const container = containerId && known.get(containerId);
    if (container) chain.add(container);
  }
  const containers = [...chain].slice(1);
  const inTrash = head.inTrash || containers.some((container) => container.inTrash);
  return { ...head, containers, inTrash, trashedItself: head.inTrash };
}

import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  clip,
  type linkItems,
  MAX_RELATED,
  notFound,
  type Related,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { contentsOf, lockItems } from '../changes/containment.ts';
import { createItems, reviseItems } from '../changes/items.ts';
import type { Kind } from '../changes/kind.ts';
import { type Head, Kinds } from '../changes/kinds.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { Db } from '../db.ts';
import { LINK, type Link, linkKind } from './link-kind.ts';

const END_LABEL_LENGTH = 80;

type Relation = Related['relations'][number];

@Injectable()
export class LinksService {
  private readonly kind: Kind<Link>;

  constructor(
    private readonly db: Db,
    private readonly writes: SqlWrites,
    private readonly kinds: Kinds,
  ) {
    this.kind = linkKind(kinds);
    kinds.add(this.kind);
  }

  link(call: Call<typeof linkItems>) {
    const { id, toIds, remove } = call.input;
    if (toIds.includes(id)) throw new AppError('INVALID', 'An item cannot be linked to itself.');
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const locked = await lockItems(work, this.kinds, [id, ...toIds]);
      const end = (endId: string) => {
        const found = locked.get(endId);
        if (!found || (found.inTrash && !remove)) throw notFound(`item ${endId}`);
        return found;
      };
      const from = end(id);
      const others = [...new Set(toIds)].map(end);
      const known = await tx.$queryRaw<Link[]>`
        SELECT ${LINK} FROM workspace.links i
        WHERE (i.from_id = ${id}::uuid AND i.to_id = ANY(${toIds}::uuid[]))
          OR (i.to_id = ${id}::uuid AND i.from_id = ANY(${toIds}::uuid[]))`;
      const now = new Date().toISOString();
      const revisions = known.map((item) => ({
        item,
        patch: { deletedAt: remove ? (item.deletedAt ?? now) : null },
      }));
      await reviseItems(work, this.kind, revisions);
      const linked = new Set(known.flatMap((link) => [link.fromId, link.toId]));
      const fresh = remove ? [] : others.filter((other) => !linked.has(other.id));
      await createItems(
        work,
        this.kind,
        fresh.map((other) => newLink(from, other)),
      );
      return others;
    });
  }

  /** What a piece says or is named by, such as a comment, counts for the item that it is a piece of. */
  async related(actor: Actor, id: string): Promise<Related[]> {
    if ((await this.kinds.heads(this.db, actor, [id])).length === 0) throw notFound('item');
    const ties = await this.tiesOf(id);
    const found = await this.kinds.locate(
      this.db,
      actor,
      ties.map((tie) => tie.id),
    );
    const related = new Map<string, Related>();
    for (const { id: otherId, relation } of ties) {
      const other = found.get(otherId);
      if (!other || other.inTrash) continue;
      const item =
        relation === 'MENTIONED_BY'
          ? [other, ...other.containers].find((head) => !this.kinds.get(head.type).part)
          : other;
      if (!item || item.id === id) continue;
      const relations = new Set(related.get(item.id)?.relations).add(relation);
      related.set(item.id, { item, relations: [...relations].toSorted() });
    }
    return [...related.values()].slice(0, MAX_RELATED);
  }

  private async tiesOf(id: string) {
    const pieces = await contentsOf(this.db, this.kinds, [id], { onlyParts: true });
    const own = [id, ...pieces.map((piece) => piece.id)];
    return this.db.$queryRaw<{ id: string; relation: Relation }[]>`
      SELECT CASE from_id WHEN ${id}::uuid THEN to_id ELSE from_id END AS id, 'LINKED' AS relation
      FROM workspace.links WHERE ${id}::uuid IN (from_id, to_id) AND deleted_at IS NULL
      UNION SELECT to_id, 'MENTIONS' FROM workspace.item_references WHERE from_id = ANY(${own}::uuid[])
      UNION SELECT from_id, 'MENTIONED_BY' FROM workspace.item_references WHERE to_id = ${id}::uuid
      ORDER BY id DESC, relation`;
  }
}

function newLink(from: Head, to: Head): Link {
  const label = [from, to].map((end) => clip(end.label, END_LABEL_LENGTH)).join(' ↔ ');
  return { id: newId(), fromId: from.id, toId: to.id, label, version: 1, deletedAt: null };
}

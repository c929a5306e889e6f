import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  AppError,
  type Call,
  type deleteItems,
  hasRole,
  id as idField,
  instant,
  type listTrash,
  notFound,
  type purgeItems,
  readCursor,
  requireRole,
  toPage,
  TRASH_DAYS,
} from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { type Locked, lockItems } from '../changes/containment.ts';
import { settleItem } from '../changes/items.ts';
import type { Work } from '../changes/kind.ts';
import { type Head, Kinds } from '../changes/kinds.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { requirePerson } from '../people/access.ts';
import { purge } from './purge.ts';

const DAY_MS = 86_400_000;
const trashCursor = z.tuple([instant, idField]);

type Deleter = { id: string; userId: string; agentId: string | null };

const named = ({ type, label }: Head) => `${type.toLowerCase()} "${label}"`;
const mayPurge = (actor: Actor, by?: Deleter) =>
  hasRole(actor, 'ADMIN') || by?.userId === actor.userId;

@Injectable()
export class TrashService {
  constructor(
    private readonly db: Db,
    private readonly writes: SqlWrites,
    private readonly kinds: Kinds,
  ) {}

  async list({ actor, input }: Call<typeof listTrash>) {
    const after = readCursor(input.after, trashCursor);
    const trashed = this.kinds.headsSql(
      actor,
      this.kinds.addressable(),
      () => Prisma.sql`i.deleted_at IS NOT NULL`,
    );
    const rows = await this.db.$queryRaw<(Head & { at: string; total: number })[]>`
      SELECT *, to_json("deletedAt") AS at
      FROM (SELECT *, count(*) OVER ()::int AS total FROM (${trashed}) head) head
      ${after ? Prisma.sql`WHERE ("deletedAt", id) < (${after[0]}::text::timestamptz, ${after[1]}::uuid)` : Prisma.empty}
      ORDER BY "deletedAt" DESC, id DESC LIMIT ${input.first + 1}`;
    const { nodes, pageInfo } = toPage(rows, input.first, ({ at, id }) => [at, id]);
    const deleters = await deletersOf(this.db, nodes);
    const entries = nodes.map((item) => ({
      item,
      deletedAt: item.at,
      purgeAt: new Date(Date.parse(item.at) + TRASH_DAYS * DAY_MS).toISOString(),
      userId: deleters.get(item.id)?.userId ?? null,
      agentId: deleters.get(item.id)?.agentId ?? null,
      mayRestore: item.editable,
      mayPurge: item.editable && mayPurge(actor, deleters.get(item.id)),
    }));
    return { nodes: entries, pageInfo, totalCount: rows[0]?.total ?? 0 };
  }

  /** The innermost go first, so that a column can be deleted together with its cards. */
  delete(call: Call<typeof deleteItems>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const targets = await this.lock(work, call.input.ids);
      const patch = { deletedAt: new Date().toISOString() };
      for (const target of this.outermostFirst(targets).toReversed()) {
        const kind = this.kinds.get(target.type);
        if (kind.deletedWith && actor.agentId) {
          throw new AppError('FORBIDDEN', `Use ${kind.deletedWith} for the ${named(target)}.`);
        }
        if (!target.inTrash) await settleItem(work, kind, { item: target.item, patch });
      }
      return targets.map((target) => ({ ...target, inTrash: true }));
    });
  }

  restore(call: Call<typeof deleteItems>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const targets = await this.lock(work, call.input.ids);
      for (const target of this.outermostFirst(targets)) {
        const holder = target.containers.findLast(
          ({ id, inTrash }) => inTrash && !call.input.ids.includes(id),
        );
        if (holder) {
          const advice = `Restore the ${named(holder)} (${holder.id}) too, which holds it.`;
          throw new AppError('CONFLICT', `The ${named(target)} cannot come back alone. ${advice}`);
        }
        const revision = { item: target.item, patch: { deletedAt: null } };
        await settleItem(work, this.kinds.get(target.type), revision);
      }
      return targets.map((target) => ({ ...target, inTrash: false }));
    });
  }

  /** It keeps no receipt: a repeat finds nothing to purge. */
  async purge({ actor: caller, input }: Call<typeof purgeItems>): Promise<string[]> {
    requirePerson(caller);
    const afterCommit = await this.writes.runAs(caller, async (tx, log, actor) => {
      const targets = await this.lock({ tx, log, actor }, input.ids);
      const deleters = await deletersOf(tx, targets);
      for (const target of targets) {
        if (!target.trashedItself) {
          throw new AppError('CONFLICT', `Move the ${named(target)} to the trash first.`);
        }
        if (!mayPurge(actor, deleters.get(target.id))) {
          throw new AppError(
            'FORBIDDEN',
            `Only an admin or whoever deleted the ${named(target)} can erase it.`,
          );
        }
      }
      return purge(tx, this.kinds, targets);
    });
    await afterCommit();
    return input.ids;
  }

  private async lock(work: Work, ids: string[]): Promise<Locked[]> {
    const locked = await lockItems(work, this.kinds, ids);
    const targets = [...new Set(ids)].map((id) => {
      const target = locked.get(id);
      if (!target) throw notFound(`item ${id}`);
      return target;
    });
    requireRole(work.actor, 'MEMBER');
    const barred = targets.find((target) => !target.editable);
    if (barred) throw new AppError('FORBIDDEN', `You may not change the ${named(barred)}.`);
    return targets;
  }

  private outermostFirst(targets: Locked[]): Locked[] {
    const holders = ({ type }: Locked) => this.kinds.get(type).within.length;
    return targets.toSorted(
      (a, b) => a.containers.length - b.containers.length || holders(a) - holders(b),
    );
  }
}

async function deletersOf(db: RawSql, items: Head[]): Promise<Map<string, Deleter>> {
  const rows = await db.$queryRaw<Deleter[]>`
    SELECT DISTINCT ON (entity_id) entity_id AS id, user_id AS "userId", agent_id AS "agentId"
    FROM workspace.changes
    WHERE entity_id = ANY(${items.map(({ id }) => id)}::uuid[]) AND action = 'DELETED'
    ORDER BY entity_id, seq DESC`;
  return new Map(rows.map((row) => [row.id, row]));
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  type Call,
  id as idField,
  type listMemories,
  readCursor,
  toPage,
} from '#libs/contracts';
import { Db } from '../db.ts';
import type { Prisma } from '../generated/client.ts';
import { MemoryAccess } from './access.ts';
import { MemoryStore, toMemory, withHistory } from './memory-store.ts';

const listKey = z.tuple([z.boolean(), idField]);

@Injectable()
export class MemoryLists {
  constructor(
    private readonly db: Db,
    private readonly store: MemoryStore,
    private readonly access: MemoryAccess,
  ) {}

  async list({ actor, input }: Call<typeof listMemories>) {
    const inTeam = { teamId: actor.teamId, scope: input.scope ?? undefined };
    const scopes = await this.db.memory.groupBy({ by: ['scope', 'scopeId'], where: inTeam });
    const where: Prisma.MemoryWhereInput = {
      ...inTeam,
      state: input.state ?? 'ACTIVE',
      scopeId: { in: (await this.access.visible(actor, scopes)).map(({ scopeId }) => scopeId) },
      // Prisma passes the text on as a LIKE pattern.
      content: { contains: (input.query ?? '').replaceAll(/[\\%_]/g, '\\$&'), mode: 'insensitive' },
    };
    const [rows, totalCount] = await Promise.all([
      this.db.memory.findMany({
        where: { ...where, OR: listedAfter(readCursor(input.after, listKey)) },
        orderBy: [{ pinned: 'desc' }, { id: 'desc' }],
        include: withHistory,
        take: input.first + 1,
      }),
      this.db.memory.count({ where }),
    ]);
    return {
      ...toPage(rows.map(toMemory), input.first, (node) => [node.pinned, node.id]),
      totalCount,
    };
  }

  async taughtBy(actor: Actor, runIds: string[]) {
    const revisions = { some: { runId: { in: runIds }, undone: false } };
    const memories = await this.store.some(actor, { revisions });
    return memories.flatMap((memory) =>
      runIds
        .filter((runId) => memory.history.some((revision) => revision.runId === runId))
        .map((runId) => ({ runId, memory })),
    );
  }
}

function listedAfter(key: z.infer<typeof listKey> | null) {
  if (!key) return undefined;
  const [pinned, id] = key;
  return [...(pinned ? [{ pinned: false }] : []), { pinned, id: { lt: id } }];
}

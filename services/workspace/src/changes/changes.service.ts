import { Injectable } from '@nestjs/common';
import { type Actor, type Change, MAX_RUN_CHANGES } from '#libs/contracts';
import { maySee } from '../boards/access.ts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { summarise } from './summary.ts';

type ChangeRow = Omit<Change, 'summary'>;

const CHANGE = Prisma.raw(`
  h.id, h.entity_id AS "entityId", h.entity_type AS "entityType", h.action, h.label,
  ARRAY(SELECT jsonb_object_keys(h.fields)) AS fields, h.scope_id AS "projectId", h.run_id AS "runId"`);

const withSummary = (row: ChangeRow): Change => ({ ...row, summary: summarise(row) });

/** A change is seen by those who see its project now, or would if it came out of the trash. */
@Injectable()
export class ChangesService {
  constructor(private readonly db: Db) {}

  async read(actor: Actor, ids: string[]) {
    const rows = await this.db.$queryRaw<ChangeRow[]>`
      SELECT ${CHANGE} ${visibleTo(actor)} AND h.id = ANY(${ids}::uuid[]) ORDER BY h.seq`;
    const someHidden = rows.length < ids.length;
    const stale = rows.some(changesAccess) || (someHidden && (await this.shutOutBy(actor, ids)));
    return { stale, changes: rows.map(withSummary) };
  }

  async ofRuns(actor: Actor, runIds: string[]): Promise<Change[]> {
    const rows = await this.db.$queryRaw<ChangeRow[]>`
      SELECT ${CHANGE} FROM unnest(${[...new Set(runIds)]}::uuid[]) AS run(id), LATERAL (
        SELECT h.* ${visibleTo(actor)} AND h.run_id = run.id AND NOT h.incidental
        ORDER BY h.seq LIMIT ${MAX_RUN_CHANGES}) h
      ORDER BY h.seq`;
    return rows.map(withSummary);
  }

  /** Whether one of the changes altered access to a project that the actor saw until then. */
  private async shutOutBy(actor: Actor, ids: string[]): Promise<boolean> {
    const found = await this.db.change.findFirst({
      select: { id: true },
      where: {
        id: { in: ids },
        teamId: actor.teamId,
        OR: [
          { fields: { path: ['visibility', 'before'], equals: 'TEAM' } },
          { fields: { path: ['memberIds', 'before'], array_contains: [actor.userId] } },
        ],
      },
    });
    return found !== null;
  }
}

function visibleTo(actor: Actor): Prisma.Sql {
  return Prisma.sql`
    FROM workspace.changes h JOIN workspace.projects p ON p.id = h.scope_id
    WHERE ${maySee(actor, { inTrash: true })}`;
}

/** A project that comes into view brings cards that no change tells of. */
function changesAccess({ entityType, action, fields }: ChangeRow): boolean {
  if (entityType !== 'PROJECT' || action === 'CREATED') return false;
  return action === 'RESTORED' || fields.includes('visibility') || fields.includes('memberIds');
}

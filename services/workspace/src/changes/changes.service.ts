import { Injectable } from '@nestjs/common';
import { type Actor, type Change, MAX_RUN_CHANGES } from '#libs/contracts';
import type { FieldChanges } from '#libs/storage';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { Kinds } from './kinds.ts';
import { CHANGE } from './records.ts';
import { summarise } from './summary.ts';

type ChangeRow = Omit<Change, 'summary'>;

const NAMED = Prisma.sql`${CHANGE}, ARRAY(SELECT jsonb_object_keys(h.fields)) AS fields`;

const withSummary = (row: ChangeRow): Change => ({ ...row, summary: summarise(row) });

/** A change is seen by those who see its item now, or would if it came out of the trash. */
@Injectable()
export class ChangesService {
  constructor(
    private readonly db: Db,
    private readonly kinds: Kinds,
  ) {}

  async read(actor: Actor, ids: string[]) {
    const rows = await this.db.$queryRaw<ChangeRow[]>`
      SELECT ${NAMED} FROM workspace.changes h
      WHERE h.team_id = ${actor.teamId}::uuid AND h.id = ANY(${ids}::uuid[]) ORDER BY h.seq`;
    const shown = new Set(await this.visible(actor, rows));
    const reshared = rows.filter((row) => this.changesAccess(row));
    const stale = reshared.some((row) => shown.has(row)) || (await this.shutOutBy(actor, reshared));
    return { stale, changes: [...shown].map(withSummary) };
  }

  async ofRuns(actor: Actor, runIds: string[]): Promise<Change[]> {
    const rows = await this.db.$queryRaw<ChangeRow[]>`
      SELECT ${NAMED} FROM unnest(${[...new Set(runIds)]}::uuid[]) AS run(id), LATERAL (
        SELECT * FROM workspace.changes
        WHERE team_id = ${actor.teamId}::uuid AND run_id = run.id AND NOT incidental
        ORDER BY seq LIMIT ${MAX_RUN_CHANGES}) h
      ORDER BY h.seq`;
    return (await this.visible(actor, rows)).map(withSummary);
  }

  private async visible(actor: Actor, rows: ChangeRow[]): Promise<ChangeRow[]> {
    const ids = rows.map((row) => row.entityId);
    const types = rows.map((row) => row.entityType);
    const heads = await this.kinds.heads(this.db, actor, ids, [...new Set(types)]);
    const seen = new Set(heads.map((head) => head.id));
    return rows.filter((row) => seen.has(row.entityId));
  }

  /** A container that comes into view brings items that no change tells of. */
  private changesAccess({ entityType, action, fields }: ChangeRow): boolean {
    const [kind] = this.kinds.all([entityType]);
    if (!kind?.sharing || action === 'CREATED') return false;
    return action === 'RESTORED' || kind.sharing.some((name) => fields.includes(name));
  }

  /** Whether one of the changes hid an item that the actor saw until then. */
  private async shutOutBy(actor: Actor, rows: ChangeRow[]): Promise<boolean> {
    if (rows.length === 0) return false;
    const found = await this.db.$queryRaw<{ type: Change['entityType']; fields: FieldChanges }[]>`
      SELECT entity_type AS type, fields FROM workspace.changes
      WHERE id = ANY(${rows.map((row) => row.id)}::uuid[])`;
    return found.some(
      ({ type, fields }) => this.kinds.get(type).sawBefore?.(fields, actor) ?? true,
    );
  }
}

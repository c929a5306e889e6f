import type { Change } from '#libs/contracts';
import type { FieldChanges } from '#libs/storage';
import { Prisma } from '../generated/client.ts';
import { summarise } from './summary.ts';

/** A record of the change log, with each field's values. */
export type StoredChange = Omit<Change, 'fields' | 'summary'> & {
  seq: number;
  at: string;
  userId: string;
  incidental: boolean;
  fields: FieldChanges;
};

/** What a `Change` takes as it is from `workspace.changes h`. */
export const CHANGE = Prisma.raw(`
  h.id, h.entity_id AS "entityId", h.entity_type AS "entityType", h.action, h.label,
  h.scope_id AS "projectId", h.run_id AS "runId", h.tool_call_id AS "toolCallId"`);

/** A `StoredChange`, from `workspace.changes h`. */
export const RECORD = Prisma.sql`${CHANGE}, h.seq::float8, to_json(h.created_at) AS at,
  h.user_id AS "userId", h.incidental, h.fields`;

export function toChange(stored: StoredChange, fields = Object.keys(stored.fields)): Change {
  const change = { ...stored, fields };
  return { ...change, summary: summarise(change) };
}

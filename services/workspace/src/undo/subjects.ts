import type { Actor } from '#libs/contracts';
import type { RawSql } from '#libs/storage';
import { RECORD, type StoredChange } from '../changes/records.ts';
import { Prisma } from '../generated/client.ts';
import type { Touch } from './rewind.ts';

/** What is undone as a whole: a run, or one person's edit. Its undos and redos belong to it too. */
export type Subject = { key: string; own: Prisma.Sql };

export function subjectOf({ userId }: Actor, of: 'RUN' | 'EDIT', id: string): Subject {
  if (of === 'RUN') return { key: `run:${id}`, own: Prisma.sql`h.run_id = ${id}::uuid` };
  return {
    key: `edit:${userId}:${id}`,
    own: Prisma.sql`h.root_cause_id = ${id}::uuid AND h.run_id IS NULL AND h.user_id = ${userId}::uuid`,
  };
}

/** The changes of a subject's undos since it was last redone. */
export function standingUndos({ teamId }: Actor, { key }: Subject): Prisma.Sql {
  const ofSubject = Prisma.sql`FROM workspace.undos WHERE team_id = ${teamId}::uuid AND subject = ${key}`;
  return Prisma.sql`h.run_id IS NULL AND (h.root_cause_id, h.user_id) IN (
    SELECT id, user_id ${ofSubject}
      AND seq > (SELECT COALESCE(max(seq), 0) ${ofSubject} AND direction = 'REDO'))`;
}

export function readRecords(tx: RawSql, { teamId }: Actor, where: Prisma.Sql) {
  return tx.$queryRaw<StoredChange[]>`
    SELECT ${RECORD} FROM workspace.changes h
    WHERE h.team_id = ${teamId}::uuid AND ${where} ORDER BY h.seq`;
}

/** What other subjects did to each of the items after a point in the log, oldest first. */
export async function readTouches(tx: RawSql, subject: Subject, ids: string[], afterSeq: number) {
  const digest = (side: string) =>
    Prisma.raw(`CASE f.key WHEN 'deletedAt' THEN jsonb_typeof(f.value->'${side}')
      ELSE md5((f.value->'${side}')::text) END`);
  const rows = await tx.$queryRaw<(Touch & { id: string })[]>`
    SELECT h.entity_id AS id, h.seq::float8, cause.subject, f.key AS field,
      ${digest('before')} AS before, ${digest('after')} AS after
    FROM workspace.changes h
    LEFT JOIN workspace.undos undo ON undo.id = h.root_cause_id AND undo.user_id = h.user_id,
      LATERAL (SELECT COALESCE('run:' || h.run_id, undo.subject,
        'edit:' || h.user_id || ':' || COALESCE(h.root_cause_id, h.id)) AS subject) cause,
      jsonb_each(h.fields) f
    WHERE h.entity_id = ANY(${ids}::uuid[]) AND h.seq > ${afterSeq}::bigint
      AND cause.subject <> ${subject.key} AND NOT (h.incidental AND h.action = 'MOVED')
    ORDER BY h.seq`;
  return Map.groupBy(rows, (row) => row.id);
}

import type { Card, Column, Project } from '#libs/contracts';
import type { Item } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';

export type ProjectRow = Project & Item;
export type ColumnRow = Column & Item;
export type CardRow = Card & Item;

const day = (name: string) => `to_char(${name}, 'YYYY-MM-DD')`;
export const instant = (name: string) => `to_char(${name}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** A `ProjectRow`, from `workspace.projects p`. */
export const PROJECT = Prisma.raw(`
  p.id, p.name, p.visibility::text, p.member_ids::text[] AS "memberIds", p.version,
  p.key, p.stage, ${day('p.start_on')} AS "startOn", ${day('p.due_on')} AS "dueOn", p.archived,
  ${instant('p.deleted_at')} AS "deletedAt"`);

/** A `ColumnRow`, from `workspace.columns l`. */
export const COLUMN = Prisma.raw(`
  l.id, l.project_id AS "projectId", l.name, encode(l.position, 'escape') AS position, l.version,
  l.is_done AS "isDone", ${instant('l.deleted_at')} AS "deletedAt"`);

/**
 * A `CardSummary`, from `workspace.cards c` and its project `p`. The assignee's kind is not stored,
 * so that no undo can part it from the id.
 */
export const CARD_SUMMARY = Prisma.raw(`
  c.id, p.key || '-' || c.number AS key, c.number, c.project_id AS "projectId",
  c.column_id AS "columnId", c.title, c.assignee_id AS "assigneeId",
  CASE WHEN c.assignee_id IS NOT NULL THEN
    coalesce((SELECT 'PERSON' FROM workspace.users WHERE id = c.assignee_id), 'AGENT')
  END AS "assigneeKind",
  c.labels, c.priority, ${day('c.start_on')} AS "startOn", ${day('c.due_on')} AS "dueOn",
  c.description <> '' AS "hasDescription", jsonb_array_length(c.checklist) AS "checklistTotal",
  jsonb_array_length(jsonb_path_query_array(c.checklist, '$[*] ? (@.done == true)')) AS "checklistDone",
  encode(c.position, 'escape') AS position, c.version, c.changed_by_run_id AS "changedByRunId",
  ${instant('c.updated_at')} AS "updatedAt"`);

/** A `CardRow`, from the same. */
export const CARD = Prisma.sql`
  ${CARD_SUMMARY}, c.description, c.checklist, ${Prisma.raw(instant('c.deleted_at'))} AS "deletedAt"`;

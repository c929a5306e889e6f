import type { Card, Column, Project } from '#libs/contracts';
import type { Item } from '../changes/items.ts';
import { Prisma } from '../generated/client.ts';

export type ProjectRow = Project & Item;
export type ColumnRow = Column & Item;
export type CardRow = Card & Item;

const instant = (name: string) => `to_char(${name}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** A `ProjectRow`, from `workspace.projects p`. */
export const PROJECT = Prisma.raw(`
  p.id, p.name, p.visibility::text, p.member_ids::text[] AS "memberIds", p.version,
  ${instant('p.deleted_at')} AS "deletedAt"`);

/** A `ColumnRow`, from `workspace.columns l`. */
export const COLUMN = Prisma.raw(`
  l.id, l.project_id AS "projectId", l.name, encode(l.position, 'escape') AS position, l.version,
  ${instant('l.deleted_at')} AS "deletedAt"`);

/** A `CardRow`, from `workspace.cards c`. */
export const CARD = Prisma.raw(`
  c.id, c.project_id AS "projectId", c.column_id AS "columnId", c.title, c.description,
  to_char(c.due_on, 'YYYY-MM-DD') AS "dueOn", encode(c.position, 'escape') AS position, c.version,
  c.changed_by_run_id AS "changedByRunId", ${instant('c.updated_at')} AS "updatedAt",
  ${instant('c.deleted_at')} AS "deletedAt"`);

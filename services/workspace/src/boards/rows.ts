import type { Card, Column, Project } from '#libs/contracts';
import type { Item, Kind } from '../changes/items.ts';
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

export const projectKind: Kind<ProjectRow> = {
  entityType: 'PROJECT',
  logged: ['name', 'visibility', 'memberIds'],
  placing: [],
  labelOf: (project) => project.name,
  scopeOf: (project) => project.id,
  put: ({ tx, actor }, projects) => tx.$executeRaw`
    INSERT INTO workspace.projects (team_id, id, name, visibility, member_ids, version, deleted_at)
    SELECT ${actor.teamId}::uuid, * FROM json_to_recordset(${JSON.stringify(projects)}::text::json)
      AS given(id uuid, name text, visibility workspace.visibility, "memberIds" uuid[],
        version int, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET name = excluded.name, visibility = excluded.visibility,
      member_ids = excluded.member_ids, version = excluded.version, deleted_at = excluded.deleted_at`,
};

export const columnKind: Kind<ColumnRow> = {
  entityType: 'COLUMN',
  logged: ['name', 'position'],
  placing: ['position'],
  labelOf: (column) => column.name,
  scopeOf: (column) => column.projectId,
  put: ({ tx }, columns) => tx.$executeRaw`
    INSERT INTO workspace.columns (id, project_id, name, position, version, deleted_at)
    SELECT * FROM json_to_recordset(${JSON.stringify(columns)}::text::json)
      AS given(id uuid, "projectId" uuid, name text, position bytea, version int,
        "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET name = excluded.name, position = excluded.position,
      version = excluded.version, deleted_at = excluded.deleted_at`,
};

export const cardKind: Kind<CardRow> = {
  entityType: 'CARD',
  logged: ['title', 'description', 'dueOn', 'columnId', 'position'],
  placing: ['columnId', 'position'],
  labelOf: (card) => card.title,
  scopeOf: (card) => card.projectId,
  put: ({ tx }, cards) => tx.$executeRaw`
    INSERT INTO workspace.cards (id, project_id, column_id, title, description, due_on, position,
      version, changed_by_run_id, updated_at, deleted_at)
    SELECT * FROM json_to_recordset(${JSON.stringify(cards)}::text::json)
      AS given(id uuid, "projectId" uuid, "columnId" uuid, title text, description text,
        "dueOn" date, position bytea, version int, "changedByRunId" uuid, "updatedAt" timestamptz,
        "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET column_id = excluded.column_id, title = excluded.title,
      description = excluded.description, due_on = excluded.due_on, position = excluded.position,
      version = excluded.version, changed_by_run_id = excluded.changed_by_run_id,
      updated_at = excluded.updated_at, deleted_at = excluded.deleted_at`,
};

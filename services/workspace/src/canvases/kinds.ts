import { v5 as idFromName } from 'uuid';
import { type Actor, type Canvas, type CanvasEdge, type CanvasNode, clip } from '#libs/contracts';
import { lockBoard } from '../boards/access.ts';
import { instant } from '../boards/rows.ts';
import type { Item, Kind } from '../changes/items.ts';
import { idsIn } from '../changes/references.ts';
import { sawPlacesSince, seesPlace } from '../files/access.ts';
import { Prisma } from '../generated/client.ts';

const LABEL_LENGTH = 80;

type Stored = Item & { extra: string };
export type CanvasRow = Canvas & Stored;
export type NodeRow = CanvasNode & Stored;
export type EdgeRow = CanvasEdge & Stored;

/** A browser works out the same ids, and no caller can pick one that another item has. */
export const nodeId = (canvasId: string, key: string) => idFromName(`node:${key}`, canvasId);
export const edgeId = (canvasId: string, key: string) => idFromName(`edge:${key}`, canvasId);

const STORED = `i.id, i.extra, i.version, ${instant('i.deleted_at')} AS "deletedAt"`;
const PIECE = `${STORED}, i.canvas_id AS "canvasId", i.key, i.color, i.layer`;

/** Each selects whole rows of its table, which it calls `i`. */
export const CANVASES = Prisma.raw(`
  SELECT ${STORED}, i.name, i.project_id AS "projectId", i.author_id AS "authorId", i.owner_id AS "ownerId"
  FROM workspace.canvases i`);
export const NODES = Prisma.raw(`
  SELECT ${PIECE}, i.type, i.text, i.item_id AS "itemId", i.x, i.y, i.width, i.height
  FROM workspace.canvas_nodes i`);
export const EDGES = Prisma.raw(`
  SELECT ${PIECE}, i.from_id AS "fromId", i.to_id AS "toId", i.label, i.from_side AS "fromSide",
    i.to_side AS "toSide", i.from_end AS "fromEnd", i.to_end AS "toEnd"
  FROM workspace.canvas_edges i`);

/** A condition on a canvas `i`: the actor sees it, and neither it nor its project is in the trash. */
export const isOpenTo = (actor: Actor) => Prisma.sql`${seesPlace(actor)} AND i.deleted_at IS NULL
  AND NOT EXISTS (SELECT FROM workspace.projects WHERE id = i.project_id AND deleted_at IS NOT NULL)`;

/** A condition on a node or connection `i`, from one on its canvas. */
export const canvasMeets = (condition: Prisma.Sql) =>
  Prisma.sql`i.canvas_id IN (SELECT i.id FROM workspace.canvases i WHERE ${condition})`;

export const canvasKind: Kind<CanvasRow> = {
  entityType: 'CANVAS',
  table: 'canvases',
  label: 'i.name',
  within: ['project_id'],
  logged: ['name', 'projectId', 'ownerId'],
  placing: ['projectId', 'ownerId'],
  sharing: ['projectId', 'ownerId'],
  labelOf: (canvas) => canvas.name,
  scopeOf: (canvas) => canvas.projectId,
  visible: seesPlace,
  history: (actor) => sawPlacesSince(actor, 'canvases'),
  async settle(work, { projectId }, previous) {
    if (projectId && projectId !== previous.projectId) await lockBoard(work, 'project', projectId);
    return {};
  },
  load: (db, ids) => db.$queryRaw<CanvasRow[]>`${CANVASES} WHERE i.id = ANY(${ids}::uuid[])`,
  put: ({ tx, actor }, canvases) => tx.$executeRaw`
    INSERT INTO workspace.canvases (team_id, id, author_id, owner_id, project_id, name, extra, version, deleted_at)
    SELECT ${actor.teamId}::uuid, * FROM json_to_recordset(${JSON.stringify(canvases)}::text::json)
      AS given(id uuid, "authorId" uuid, "ownerId" uuid, "projectId" uuid, name text, extra text,
        version int, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET owner_id = excluded.owner_id, project_id = excluded.project_id,
      name = excluded.name, version = excluded.version, deleted_at = excluded.deleted_at`,
};

function pieceIn(table: string) {
  const canvasId = `(SELECT canvas_id FROM workspace.${table} WHERE id = h.entity_id)`;
  return {
    table,
    part: true,
    scopeOf: () => null,
    visible: (actor: Actor) => canvasMeets(seesPlace(actor)),
    history: (actor: Actor) => sawPlacesSince(actor, 'canvases', canvasId),
  } as const;
}

/** A node never takes its item's title, which some who see the canvas may not see. */
export const nodeKind: Kind<NodeRow> = {
  ...pieceIn('canvas_nodes'),
  entityType: 'CANVAS_NODE',
  label: `COALESCE(NULLIF(left(i.text, ${LABEL_LENGTH}), ''), '▢')`,
  within: ['canvas_id'],
  logged: ['type', 'text', 'itemId', 'color', 'x', 'y', 'width', 'height'],
  placing: ['x', 'y', 'width', 'height'],
  labelOf: (node) => clip(node.text, LABEL_LENGTH) || '▢',
  refersTo: ({ itemId, text }) => [...(itemId ? [itemId] : []), ...idsIn(text)],
  load: (db, ids) => db.$queryRaw<NodeRow[]>`${NODES} WHERE i.id = ANY(${ids}::uuid[])`,
  put: ({ tx }, nodes) => tx.$executeRaw`
    INSERT INTO workspace.canvas_nodes (id, canvas_id, key, type, text, item_id, color, x, y, width,
      height, layer, extra, version, deleted_at)
    SELECT * FROM json_to_recordset(${JSON.stringify(nodes)}::text::json)
      AS given(id uuid, "canvasId" uuid, key text, type text, text text, "itemId" uuid, color text,
        x float8, y float8, width float8, height float8, layer int, extra text, version int,
        "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET type = excluded.type, text = excluded.text,
      item_id = excluded.item_id, color = excluded.color, x = excluded.x, y = excluded.y,
      width = excluded.width, height = excluded.height, version = excluded.version,
      deleted_at = excluded.deleted_at`,
};

/** It lies within both of its ends, so it goes when either does. */
export const edgeKind: Kind<EdgeRow> = {
  ...pieceIn('canvas_edges'),
  entityType: 'CANVAS_EDGE',
  label: `COALESCE(NULLIF(left(i.label, ${LABEL_LENGTH}), ''), '→')`,
  within: ['canvas_id', 'from_id', 'to_id'],
  logged: ['label', 'color', 'fromSide', 'toSide', 'fromEnd', 'toEnd'],
  placing: ['fromSide', 'toSide'],
  labelOf: (edge) => clip(edge.label, LABEL_LENGTH) || '→',
  load: (db, ids) => db.$queryRaw<EdgeRow[]>`${EDGES} WHERE i.id = ANY(${ids}::uuid[])`,
  put: ({ tx }, edges) => tx.$executeRaw`
    INSERT INTO workspace.canvas_edges (id, canvas_id, key, from_id, to_id, label, color, from_side,
      to_side, from_end, to_end, layer, extra, version, deleted_at)
    SELECT * FROM json_to_recordset(${JSON.stringify(edges)}::text::json)
      AS given(id uuid, "canvasId" uuid, key text, "fromId" uuid, "toId" uuid, label text,
        color text, "fromSide" text, "toSide" text, "fromEnd" text, "toEnd" text, layer int,
        extra text, version int, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET label = excluded.label, color = excluded.color,
      from_side = excluded.from_side, to_side = excluded.to_side, from_end = excluded.from_end,
      to_end = excluded.to_end, version = excluded.version, deleted_at = excluded.deleted_at`,
};

import { Injectable } from '@nestjs/common';
import type { Actor } from '#libs/contracts';
import type { Kind, Work } from '../changes/kind.ts';
import { Kinds } from '../changes/kinds.ts';
import { Prisma } from '../generated/client.ts';
import { holderMeets, mayChange, mayRead, sawPlacesSince, seesPlace } from './access.ts';
import { BlobLedger } from './blob-ledger.ts';
import { checkFolderMove, checkOpen, findOpenPlace, lockFiles } from './places.ts';
import {
  type AttachmentRow,
  type FileRow,
  FOLDER_ROW,
  type FolderRow,
  parentIdOf,
  type Place,
} from './rows.ts';

const PLACING: (keyof Place)[] = ['folderId', 'projectId', 'ownerId'];

const placed = {
  label: 'i.name',
  within: ['folder_id', 'project_id'],
  placing: PLACING,
  sharing: PLACING.slice(1),
  labelOf: (entry: FolderRow) => entry.name,
  scopeOf: (entry: FolderRow) => entry.projectId,
  editable: mayChange,
};

/** Files, folders and attachments, as the registry knows them. */
@Injectable()
export class FileKinds {
  readonly folder: Kind<FolderRow> = {
    ...placed,
    entityType: 'FOLDER',
    table: 'folders',
    logged: ['name', ...PLACING],
    inGroups: true,
    visible: seesPlace,
    history: (actor) => sawPlacesSince(actor, 'folders'),
    load: (db, ids) => db.$queryRaw<FolderRow[]>`
      SELECT ${FOLDER_ROW} FROM workspace.folders i WHERE i.id = ANY(${ids}::uuid[])`,
    put: putFolders,
    async settle(work, next, previous) {
      const place = await placeAgain(work, next, previous);
      if (place) await checkFolderMove(work.tx, next.id, place);
      return place ?? {};
    },
  };

  readonly file: Kind<FileRow> = {
    ...placed,
    entityType: 'FILE',
    table: 'files',
    logged: ['name', 'contentId', ...PLACING],
    inGroups: true,
    visible: (actor) => mayRead(actor, this.kinds),
    history: (actor) => sawPlacesSince(actor, 'files'),
    load: (db, ids) => db.$queryRaw<FileRow[]>`
      SELECT ${FOLDER_ROW}, i.blob_key AS "contentId"
      FROM workspace.files i WHERE i.id = ANY(${ids}::uuid[])`,
    put: putFiles,
    settle: async (work, next, previous) => (await placeAgain(work, next, previous)) ?? {},
    purging: (db, ids) => this.ledger.release(db, ids),
  };

  readonly attachment: Kind<AttachmentRow> = {
    entityType: 'ATTACHMENT',
    table: 'attachments',
    // Once it is detached, the item's readers may no longer see the file or its later names.
    label: `CASE WHEN i.deleted_at IS NULL THEN (SELECT name FROM workspace.files WHERE id = i.file_id)
      ELSE (SELECT label FROM workspace.changes WHERE entity_id = i.id ORDER BY seq DESC LIMIT 1) END`,
    within: ['item_id'],
    part: true,
    logged: [],
    placing: [],
    labelOf: (attachment) => attachment.name,
    scopeOf: () => null,
    refersTo: (attachment) => [attachment.fileId],
    inGroups: true,
    visible: (actor) => this.heldBy((kind) => kind.visible(actor)),
    editable: (actor) => this.heldBy((kind) => kind.editable?.(actor) ?? Prisma.sql`true`),
    load: (db, ids) => db.$queryRaw<AttachmentRow[]>`
      SELECT a.id, item_id AS "itemId", file_id AS "fileId", f.name, a.version,
        to_json(a.deleted_at) AS "deletedAt"
      FROM workspace.attachments a JOIN workspace.files f ON f.id = file_id
      WHERE a.id = ANY(${ids}::uuid[])`,
    put: ({ tx }, attachments) => tx.$executeRaw`
      INSERT INTO workspace.attachments (id, item_id, file_id, version, deleted_at)
      SELECT * FROM json_to_recordset(${JSON.stringify(attachments)}::text::json)
        AS given(id uuid, "itemId" uuid, "fileId" uuid, version int, "deletedAt" timestamptz)
      ON CONFLICT (id) DO UPDATE SET version = excluded.version, deleted_at = excluded.deleted_at`,
  };

  constructor(
    private readonly kinds: Kinds,
    private readonly ledger: BlobLedger,
  ) {
    kinds.add(this.folder, this.file, this.attachment);
  }

  private heldBy(condition: Parameters<typeof holderMeets>[1]): Prisma.Sql {
    return Prisma.sql`EXISTS (
      SELECT FROM (SELECT i.item_id) held WHERE ${holderMeets(this.kinds, condition)})`;
  }
}

/** An undone move goes back to a folder, which may itself have moved or gone since. */
async function placeAgain({ tx, actor }: Work, next: Place, previous: Place) {
  await checkOpen(tx, [previous.projectId]);
  if (PLACING.every((field) => next[field] === previous[field])) return null;
  await lockFiles(tx, actor);
  const ref = next.folderId ?? next.projectId;
  if (ref) return findOpenPlace(tx, { ...actor, audience: undefined }, ref);
  return { folderId: null, projectId: null, ownerId: next.ownerId };
}

function given(actor: Actor, entries: FolderRow[]): Prisma.Sql {
  const rows = entries.map((entry) => ({ ...entry, parentId: parentIdOf(actor, entry) }));
  return Prisma.sql`json_to_recordset(${JSON.stringify(rows)}::text::json) AS given(
    id uuid, "ownerId" uuid, "projectId" uuid, "folderId" uuid, "parentId" uuid, name text,
    version int, "deletedAt" timestamptz, "contentId" uuid)`;
}

const COLUMNS = Prisma.raw(
  'id, owner_id, project_id, folder_id, parent_id, name, version, deleted_at',
);
const VALUES = Prisma.raw(
  'id, "ownerId", "projectId", "folderId", "parentId", name, version, "deletedAt"',
);
const REPLACE = Prisma.raw(`owner_id = excluded.owner_id, project_id = excluded.project_id,
  folder_id = excluded.folder_id, parent_id = excluded.parent_id, name = excluded.name,
  version = excluded.version, deleted_at = excluded.deleted_at`);

async function putFolders({ tx, actor }: Work, folders: FolderRow[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO workspace.folders (team_id, ${COLUMNS})
    SELECT ${actor.teamId}::uuid, ${VALUES} FROM ${given(actor, folders)}
    ON CONFLICT (id) DO UPDATE SET ${REPLACE}`;
  const changed = folders.filter((folder) => folder.version > 1);
  for (const folder of changed) await handDown({ tx }, folder.id);
}

/** What a folder holds belongs to whoever the folder does. */
function handDown({ tx }: Pick<Work, 'tx'>, folderId: string): Promise<number> {
  const differs = Prisma.raw(
    '(i.owner_id, i.project_id) IS DISTINCT FROM (below.owner_id, below.project_id)',
  );
  return tx.$executeRaw`
    WITH RECURSIVE below AS (
      SELECT id, owner_id, project_id FROM workspace.folders WHERE id = ${folderId}::uuid
      UNION SELECT i.id, below.owner_id, below.project_id
      FROM workspace.folders i JOIN below ON i.folder_id = below.id WHERE ${differs}),
    folders AS (
      UPDATE workspace.folders i SET owner_id = below.owner_id, project_id = below.project_id
      FROM below WHERE i.id = below.id AND ${differs})
    UPDATE workspace.files i SET owner_id = below.owner_id, project_id = below.project_id
    FROM below WHERE i.folder_id = below.id AND ${differs}`;
}

/** Any change of content adds a version, also one that undo makes, so no content is ever lost. */
function putFiles({ tx, actor }: Work, files: FileRow[]): Promise<number> {
  return tx.$executeRaw`
    WITH stored AS (
      INSERT INTO workspace.files AS f (team_id, blob_key, ${COLUMNS})
      SELECT ${actor.teamId}::uuid, "contentId", ${VALUES} FROM ${given(actor, files)}
      ON CONFLICT (id) DO UPDATE SET ${REPLACE}, blob_key = excluded.blob_key,
        updated_at = CASE WHEN f.blob_key = excluded.blob_key THEN f.updated_at ELSE now() END
      RETURNING id, blob_key)
    INSERT INTO workspace.file_versions (file_id, number, blob_key, user_id, run_id)
    SELECT id, COALESCE(latest.number, 0) + 1, stored.blob_key, ${actor.userId}::uuid, ${actor.run?.id ?? null}::uuid
    FROM stored LEFT JOIN LATERAL (
      SELECT number, blob_key FROM workspace.file_versions
      WHERE file_id = stored.id ORDER BY number DESC LIMIT 1) latest ON true
    WHERE latest.blob_key IS DISTINCT FROM stored.blob_key`;
}

import { Injectable } from '@nestjs/common';
import { BlobStore } from '#libs/blobs';
import {
  type Actor,
  AppError,
  type Call,
  type createFile,
  type deleteFile,
  hasRole,
  notFound,
  type readFile,
  requireRole,
  type shareFiles,
  storable,
  type StoredFile,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { readersOf } from '../boards/access.ts';
import { createItems, type Item, type Kind, reviseItem } from '../changes/items.ts';
import { WorkspaceWrites } from '../changes/workspace-writes.ts';
import { Db, type Tx } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { encodingOf, mediaTypeOf, readHead, readPage } from './file-content.ts';

const PAGE_LENGTH = 8000;

type FileItem = StoredFile & Item & { uploadedBy: string };

const FILE = Prisma.raw(`
  i.id, i.name, i.media_type AS "mediaType", i.size_bytes::float8 AS "sizeBytes", i.version,
  i.blob_key AS "blobKey", i.uploaded_by AS "uploadedBy", to_json(i.deleted_at) AS "deletedAt"`);

export const fileKind: Kind<FileItem> = {
  entityType: 'FILE',
  table: 'files',
  label: 'i.name',
  within: [],
  logged: ['name', 'mediaType', 'sizeBytes'],
  placing: [],
  labelOf: (file) => file.name,
  scopeOf: () => null,
  visible: mayRead,
  editable: (actor) =>
    Prisma.sql`i.uploaded_by = ${actor.userId}::uuid OR ${hasRole(actor, 'ADMIN')}`,
  load: (db, ids) => db.$queryRaw<FileItem[]>`
    SELECT ${FILE} FROM workspace.files i WHERE i.id = ANY(${ids}::uuid[])`,
  put: ({ tx, actor }, items) => tx.$queryRaw`
    WITH stored AS (
      INSERT INTO workspace.files (
        id, team_id, uploaded_by, name, media_type, size_bytes, blob_key, version, deleted_at)
      SELECT id, ${actor.teamId}::uuid, "uploadedBy", name, "mediaType", "sizeBytes", "blobKey", version, "deletedAt"
      FROM json_to_recordset(${JSON.stringify(items)}::text::json) AS item(
        id uuid, "uploadedBy" uuid, name text, "mediaType" text, "sizeBytes" bigint,
        "blobKey" text, version int, "deletedAt" timestamptz)
      ON CONFLICT (id) DO UPDATE
      SET name = excluded.name, version = excluded.version, deleted_at = excluded.deleted_at
      RETURNING id, uploaded_by)
    INSERT INTO workspace.file_readers (file_id, user_id)
    SELECT id, uploaded_by FROM stored ON CONFLICT DO NOTHING`,
};

@Injectable()
export class FilesService {
  constructor(
    private readonly db: Db,
    private readonly writes: WorkspaceWrites,
    private readonly blobs: BlobStore,
  ) {}

  async create(call: Call<typeof createFile>): Promise<StoredFile> {
    const { input } = call;
    const mediaType = await mediaTypeOf(await readHead(this.blobs.read(input.blobKey)), input.name);
    return this.writes.run(call, async (tx, log, actor) => {
      const file = {
        ...input,
        mediaType,
        id: newId(),
        uploadedBy: actor.userId,
        version: 1,
        deletedAt: null,
      };
      await createItems({ tx, log, actor }, fileKind, [file]);
      return file;
    });
  }

  get(actor: Actor, ids: string[]): Promise<StoredFile[]> {
    return findVisible(this.db, actor, ids);
  }

  delete(call: Call<typeof deleteFile>): Promise<StoredFile> {
    const { id } = call.input;
    return this.writes.run(call, async (tx, log, actor) => {
      await tx.$executeRaw`SELECT FROM workspace.files WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
      const item = await getVisible(tx, actor, id);
      if (item.uploadedBy !== actor.userId) requireRole(actor, 'ADMIN');
      const patch = { deletedAt: new Date().toISOString() };
      return reviseItem({ tx, log, actor }, fileKind, { item, patch });
    });
  }

  /** It follows from who is in a conversation, which keeps its own record. So it logs no change. */
  async share({ actor, input }: Call<typeof shareFiles>): Promise<StoredFile[]> {
    const visible = await findVisible(this.db, actor, input.ids);
    await this.db.$executeRaw`
      INSERT INTO workspace.file_readers (file_id, user_id)
      SELECT file_id, user_id
      FROM unnest(${visible.map((file) => file.id)}::uuid[]) AS file_id, workspace.memberships
      WHERE team_id = ${actor.teamId}::uuid AND user_id = ANY(${input.userIds}::uuid[])
      ORDER BY 1, 2 ON CONFLICT DO NOTHING`;
    const byId = new Map(visible.map((file) => [file.id, file]));
    return input.ids.flatMap((id) => byId.get(id) ?? []);
  }

  async read({ actor, input }: Call<typeof readFile>) {
    const { name, mediaType, blobKey } = await getVisible(this.db, actor, input.id);
    const encoding = encodingOf(await readHead(this.blobs.read(blobKey)));
    if (!encoding) {
      const message = `${name} is ${mediaType}, which has no text yet. Only plain-text files can be read.`;
      throw new AppError('INVALID', message);
    }
    const page = await readPage(this.blobs.read(blobKey), encoding, input.offset ?? 0, PAGE_LENGTH);
    return { name, text: storable(page.text), next: page.next };
  }
}

/** The one access rule for files: the actor is in the team, and its whole audience are readers. */
function mayRead(actor: Actor): Prisma.Sql {
  return Prisma.sql`i.team_id = ${actor.teamId}::uuid
    AND EXISTS (
      SELECT FROM workspace.memberships WHERE team_id = i.team_id AND user_id = ${actor.userId}::uuid)
    AND NOT EXISTS (
      SELECT FROM workspace.memberships audience
      WHERE team_id = i.team_id
        AND (${actor.audience?.kind === 'team'} OR user_id = ANY(${readersOf(actor)}::uuid[]))
        AND NOT EXISTS (
          SELECT FROM workspace.file_readers WHERE file_id = i.id AND user_id = audience.user_id))`;
}

function findVisible(db: Tx, actor: Actor, ids: string[]): Promise<FileItem[]> {
  return db.$queryRaw<FileItem[]>`
    SELECT ${FILE} FROM workspace.files i
    WHERE i.id = ANY(${ids}::uuid[]) AND i.deleted_at IS NULL AND ${mayRead(actor)}`;
}

async function getVisible(db: Tx, actor: Actor, id: string): Promise<FileItem> {
  const [file] = await findVisible(db, actor, [id]);
  if (!file) throw notFound('file');
  return file;
}

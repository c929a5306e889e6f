import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import {
  type Input,
  type ItemText,
  MAX_TEXT_BATCH_BYTES,
  type Output,
  type readItemTexts,
  SEARCHABLE_PAGE_SIZE,
} from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { contentsOf } from '../changes/containment.ts';
import { Kinds } from '../changes/kinds.ts';
import { Db } from '../db.ts';
import { ContentsService } from '../files/contents.service.ts';
import { IS_IMPORTED, ITEM_IDS, ITEM_TEXTS } from './searchables.ts';
import { tellSearch } from './tell-search.ts';

type Asked = Input<typeof readItemTexts>;
type Row = Omit<ItemText, 'text' | 'at'> & { text: string | null; at: Date };
type UnreadFile = { id: string; blobKey: string; mediaType: string; sizeBytes: number };

/** Besides each kind's `sharing`: a folder can move into the trash, and a key is in its cards' titles. */
const INHERITED_FIELDS = ['deletedAt', 'folderId', 'key'];

/** What the search index reads of the workspace. */
@Injectable()
export class ItemTexts {
  /** One at a time, which leaves a document reader free for whoever waits for a preview. */
  private readonly inTurn = pLimit(1);
  private readonly extracting = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly kinds: Kinds,
    private readonly contents: ContentsService,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  /** In this order, so that nothing which changes in between is missed. */
  async read({ teamId, items }: Asked): Promise<Output<typeof readItemTexts>> {
    const ids = items.map(({ id }) => id);
    const pendingIds = await this.extract(teamId, ids);
    const rows = await this.postgres.query<Row>(
      `SELECT id, kind, "itemId", "projectId", readers, version, title, at,
         CASE WHEN sum(octet_length(text)) OVER (ROWS UNBOUNDED PRECEDING) - octet_length(text)
           < ${MAX_TEXT_BATCH_BYTES} THEN text END AS text
       FROM (${ITEM_TEXTS}) found`,
      [teamId, ids],
    );
    return {
      items: rows.flatMap(({ text, at, ...row }) =>
        text === null ? [] : { ...row, text, at: at.toISOString() },
      ),
      unreadIds: rows.flatMap(({ id, text }) => (text === null ? id : [])),
      pendingIds,
      affectedIds: await this.affectedBy({ teamId, items }),
    };
  }

  async list(teamId: string, afterId: string | null): Promise<string[]> {
    const rows = await this.postgres.query<{ id: string }>(
      `SELECT id FROM (${ITEM_IDS}) found WHERE $2::uuid IS NULL OR id > $2
       ORDER BY id LIMIT ${SEARCHABLE_PAGE_SIZE}`,
      [teamId, afterId],
    );
    return rows.map(({ id }) => id);
  }

  countUnpublished(teamId: string): Promise<number> {
    return this.db.change.count({ where: { teamId, publishedAt: null } });
  }

  /** Goes by the change log, since an item that was hidden and shown again looks unchanged. */
  private async affectedBy({ teamId, items }: Asked): Promise<string[]> {
    const fields = [...INHERITED_FIELDS, ...this.kinds.all().flatMap((kind) => kind.sharing ?? [])];
    const rows = await this.postgres.query<{ id: string; fileId: string | null }>(
      `SELECT id, file_id AS "fileId" FROM unnest($2::uuid[], $3::int[]) AS known(id, seen)
       LEFT JOIN workspace.attachments USING (id)
       WHERE file_id IS NOT NULL OR EXISTS (SELECT FROM workspace.changes
         WHERE entity_id = known.id AND team_id = $1::uuid AND version > greatest(seen, 1) AND fields ?| $4::text[]
         OFFSET 0)`,
      [teamId, items.map(({ id }) => id), items.map(({ version }) => version), fields],
    );
    const holderIds = rows.map(({ id }) => id);
    const contents = await contentsOf(this.db, this.kinds, holderIds);
    return [...contents.map(({ id }) => id), ...rows.flatMap(({ fileId }) => fileId ?? [])];
  }

  /** Starts on the files that have never been read, and gives their ids. */
  private async extract(teamId: string, ids: string[]): Promise<string[]> {
    const files = await this.postgres.query<UnreadFile>(
      `SELECT id, key AS "blobKey", media_type AS "mediaType", size_bytes::float8 AS "sizeBytes"
       FROM workspace.files i JOIN workspace.blobs ON key = blob_key
       WHERE id = ANY($2::uuid[]) AND i.team_id = $1::uuid AND deleted_at IS NULL AND NOT ${IS_IMPORTED}
         AND NOT EXISTS (SELECT FROM workspace.blob_readings WHERE blob_key = key)`,
      [teamId, ids],
    );
    for (const file of files) {
      const name = `${file.id} ${file.blobKey}`;
      if (this.extracting.has(name)) continue;
      this.extracting.add(name);
      this.chores.start('extract text', () =>
        this.inTurn(async () => {
          this.chores.signal.throwIfAborted();
          await this.contents.readingOf(file);
          await tellSearch(this.bus, teamId, [file.id]);
        }).finally(() => this.extracting.delete(name)),
      );
    }
    return files.map(({ id }) => id);
  }
}

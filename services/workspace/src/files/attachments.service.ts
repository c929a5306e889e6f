import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type attachFiles,
  type Call,
  type File,
  notFound,
} from '#libs/contracts';
import { newId, type RawSql } from '#libs/storage';
import { createItems, reviseItems, type Work } from '../changes/items.ts';
import { Kinds, type Located } from '../changes/kinds.ts';
import { ID_PATTERN } from '../changes/references.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { Db } from '../db.ts';
import { canHold, OUT_OF_TRASH } from './access.ts';
import { FileKinds } from './file-kinds.ts';
import { FilesService } from './files.service.ts';
import { checkOpen, lockFiles } from './places.ts';
import { FILES } from './rows.ts';

const MAX_PER_ITEM = 1000;
const IMAGE = new RegExp(String.raw`!\[(?:\\.|[^[\]\\])*\]\(<?/files/${ID_PATTERN}`, 'g');

const imagesIn = (markdown: string) =>
  new Set([...markdown.matchAll(IMAGE)].flatMap(([, id]) => id ?? []));

/** Any item can hold files. Whoever sees the item can read them. */
@Injectable()
export class AttachmentsService {
  constructor(
    private readonly db: Db,
    private readonly writes: SqlWrites,
    private readonly kinds: Kinds,
    private readonly fileKinds: FileKinds,
    private readonly files: FilesService,
  ) {}

  async list(actor: Actor, itemIds: string[], db: RawSql = this.db) {
    const holders = await this.kinds.heads(db, actor, itemIds);
    return db.$queryRaw<(File & { itemId: string })[]>`
      SELECT file.*, a.item_id AS "itemId" FROM workspace.attachments a,
        LATERAL (${FILES.select(actor)} WHERE i.id = a.file_id AND ${OUT_OF_TRASH}) file
      WHERE a.item_id = ANY(${holders.map(({ id }) => id)}::uuid[]) AND a.deleted_at IS NULL
      ORDER BY a.id`;
  }

  set(call: Call<typeof attachFiles>) {
    const { itemId, detach } = call.input;
    const fileIds = [...new Set(call.input.fileIds)];
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      await lockFiles(tx, actor);
      await this.findHolder(tx, actor, itemId);
      const files = await this.files.get(actor, fileIds, tx);
      if (files.length < fileIds.length) throw notFound('file');
      if (detach) await this.mark(work, itemId, fileIds, new Date().toISOString());
      else await this.attach(work, itemId, files);
      return this.list(actor, [itemId], tx);
    });
  }

  /**
   * Attaches the images that an edit of the item's Markdown adds, if the actor could attach them by
   * hand. Older ones are left, or a link that someone else planted would share the actor's file.
   */
  async attachImages(work: Work, itemId: string, markdown: string, before: string): Promise<void> {
    const ids = [...imagesIn(markdown).difference(imagesIn(before))];
    if (ids.length === 0) return;
    await lockFiles(work.tx, work.actor);
    await this.attach(work, itemId, await this.files.get(work.actor, ids, work.tx));
  }

  /** An item that the actor may attach files to. */
  async findHolder(db: RawSql, actor: Actor, id: string): Promise<Located> {
    const holder = (await this.kinds.locate(db, actor, [id])).get(id);
    if (!holder || holder.inTrash) throw notFound('item');
    if (!holder.editable) throw new AppError('FORBIDDEN', 'You can only read this item.');
    await checkOpen(db, [id, ...holder.containers.map((container) => container.id)]);
    if (canHold(this.kinds.get(holder.type))) return holder;
    throw new AppError('INVALID', `A ${holder.type.toLowerCase()} cannot hold attachments.`);
  }

  /** Access to the item and the files is already checked, and the team's files are locked. */
  async attach(work: Work, itemId: string, files: { id: string; name: string }[]): Promise<void> {
    const fileIds = files.map(({ id }) => id);
    const known = new Set(await this.mark(work, itemId, fileIds, null));
    const added = files
      .filter(({ id }) => !known.has(id))
      .map(({ id, name }) => ({
        id: newId(),
        itemId,
        fileId: id,
        name,
        version: 1,
        deletedAt: null,
      }));
    if (added.length > 0) await createItems(work, this.fileKinds.attachment, added);
    const beyondLimit = await work.tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM workspace.attachments WHERE item_id = ${itemId}::uuid AND deleted_at IS NULL
      OFFSET ${MAX_PER_ITEM} LIMIT 1`;
    if (beyondLimit.length === 0) return;
    throw new AppError('TOO_LARGE', `An item can hold at most ${MAX_PER_ITEM} files.`);
  }

  /** Detaches or brings back those that were ever attached, and gives their files' ids. */
  private async mark(work: Work, itemId: string, fileIds: string[], deletedAt: string | null) {
    const { attachment: kind } = this.fileKinds;
    const locked = await work.tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM workspace.attachments
      WHERE item_id = ${itemId}::uuid AND file_id = ANY(${fileIds}::uuid[]) FOR NO KEY UPDATE`;
    const ids = locked.map(({ id }) => id);
    const existing = await kind.load(work.tx, ids);
    const revisions = existing
      .filter((item) => !item.deletedAt !== !deletedAt)
      .map((item) => ({ item, patch: { deletedAt } }));
    await reviseItems(work, kind, revisions);
    return existing.map(({ fileId }) => fileId);
  }
}

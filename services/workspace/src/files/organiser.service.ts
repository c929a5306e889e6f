import { Injectable } from '@nestjs/common';
import {
  AppError,
  type Call,
  type createFolders,
  type deleteFile,
  fileName,
  notFound,
  parseInput,
  type updateFiles,
} from '#libs/contracts';
import { newId } from '#libs/storage';
import { createItems, reviseItem, reviseItems, type Work } from '../changes/items.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import { lockEntries, lockFile, readBack, readOneBack } from './editing.ts';
import { FileKinds } from './file-kinds.ts';
import { chainOf, checkDepth, checkFolderMove, findOpenPlace, lockFiles } from './places.ts';
import { FILES, FOLDERS, parentIdOf, type Place } from './rows.ts';

type Edit = Call<typeof updateFiles>['input']['changes'][number];

/** Makes folders, and renames, moves and deletes. */
@Injectable()
export class OrganiserService {
  constructor(
    private readonly writes: SqlWrites,
    private readonly kinds: FileKinds,
  ) {}

  createFolders(call: Call<typeof createFolders>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      await lockFiles(tx, actor);
      const top = await findOpenPlace(tx, actor, call.input.placeId);
      const { length: depth } = await chainOf(tx, top.folderId);
      const known = new Map<string, string>();
      const ids = [];
      for (const path of call.input.paths) {
        const names = namesIn(path);
        checkDepth(depth + names.length);
        let place = top;
        for (const name of names) {
          const key = `${place.folderId}/${name}`;
          const folderId = known.get(key) ?? (await this.ensureFolder(work, place, name));
          known.set(key, folderId);
          place = { ...place, folderId };
        }
        ids.push(parentIdOf(actor, place));
      }
      return readBack(work, FOLDERS, ids);
    });
  }

  update(call: Call<typeof updateFiles>) {
    const edits = new Map<string, Edit>();
    for (const edit of call.input.changes) edits.set(edit.id, { ...edits.get(edit.id), ...edit });
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      await lockFiles(tx, actor);
      const folderIds = await this.updateFolders(work, edits);
      const fileIds = await this.updateFiles(work, edits);
      if (folderIds.length + fileIds.length < edits.size) throw notFound('file or folder');
      const folders = await readBack(work, FOLDERS, folderIds);
      return { folders, files: await readBack(work, FILES, fileIds) };
    });
  }

  delete(call: Call<typeof deleteFile>) {
    return this.writes.run(call, async (tx, log, actor) => {
      const work = { tx, log, actor };
      const item = await lockFile(work, this.kinds.file, call.input.id);
      const patch = { deletedAt: new Date().toISOString() };
      await reviseItem(work, this.kinds.file, { item, patch });
      return readOneBack(work, FILES, item.id);
    });
  }

  private async ensureFolder(work: Work, place: Place, name: string): Promise<string> {
    const { tx, actor } = work;
    const [existing] = await tx.$queryRaw<{ id: string }[]>`
      SELECT id FROM workspace.folders
      WHERE team_id = ${actor.teamId}::uuid AND parent_id = ${parentIdOf(actor, place)}::uuid
        AND name = ${name} AND deleted_at IS NULL ORDER BY id LIMIT 1`;
    if (existing) return existing.id;
    const folder = { ...place, id: newId(), name, version: 1, deletedAt: null };
    await createItems(work, this.kinds.folder, [folder]);
    return folder.id;
  }

  /** One at a time, since each move can change where the next one is, or goes. */
  private async updateFolders(work: Work, edits: Map<string, Edit>): Promise<string[]> {
    const { folder: kind } = this.kinds;
    const ids = new Set((await lockEntries(work, kind, [...edits.keys()])).map(({ id }) => id));
    for (const { id, name, placeId } of edits.values()) {
      const [item] = ids.has(id) ? await kind.load(work.tx, [id]) : [];
      if (!item) continue;
      const place = placeId ? await findOpenPlace(work.tx, work.actor, placeId) : null;
      if (place) await checkFolderMove(work.tx, id, place);
      await reviseItem(work, kind, { item, patch: { ...place, name: name ?? undefined } });
    }
    return [...ids];
  }

  private async updateFiles(work: Work, edits: Map<string, Edit>): Promise<string[]> {
    const files = await lockEntries(work, this.kinds.file, [...edits.keys()]);
    const places = new Map<string, Place>();
    const revisions = [];
    for (const item of files) {
      const { name, placeId, restoreVersion } = edits.get(item.id) ?? {};
      if (placeId && !places.has(placeId)) {
        places.set(placeId, await findOpenPlace(work.tx, work.actor, placeId));
      }
      const contentId = restoreVersion ? await contentAt(work, item.id, restoreVersion) : undefined;
      const patch = { ...places.get(placeId ?? ''), name: name ?? undefined, contentId };
      revisions.push({ item, patch });
    }
    await reviseItems(work, this.kinds.file, revisions);
    return files.map(({ id }) => id);
  }
}

function namesIn(path: string): string[] {
  const names = path.split('/').filter((name) => name.trim());
  if (names.length === 0) throw new AppError('INVALID', 'paths: A path needs a folder name.');
  return names.map((name) => parseInput(fileName, name));
}

async function contentAt({ tx }: Work, fileId: string, number: number): Promise<string> {
  const [version] = await tx.$queryRaw<{ key: string }[]>`
    SELECT blob_key AS key FROM workspace.file_versions
    WHERE file_id = ${fileId}::uuid AND number = ${number}`;
  if (!version) throw notFound('version');
  return version.key;
}

import { mutate } from '../api/client.ts';
import {
  CreateFoldersDocument,
  type FileUpdateInput,
  UpdateFilesDocument,
} from '../generated/graphql.ts';
import { refreshItems } from '../items/item-data.ts';
import { deleteItems, offerUndo } from '../items/undo-edits.ts';
import { editRows } from '../live/edits.ts';
import { files, folders } from '../live/workspace.ts';
import { showToast } from '../ui/toasts.tsx';
import { type Entry, isFile } from './entries.ts';
import { t } from './strings.ts';

const MAX_BATCH = 500;
const MAX_ZIPPED = 300;

export function batchesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export function nameOfAll(entries: Entry[]): string {
  const [only] = entries;
  return only && entries.length === 1 ? only.name : t('itemCount', { count: entries.length });
}

async function update(changes: FileUpdateInput[]): Promise<void> {
  const { updateFiles } = await mutate(UpdateFilesDocument, { changes });
  for (const file of updateFiles.files) files.put(file);
  for (const folder of updateFiles.folders) folders.put(folder);
  refreshItems();
}

/** Shows the patch, or for null the entries' absence, until `send` has settled it. */
function edit(
  entries: Entry[],
  patch: { name: string } | { placeId: string } | null,
  send: () => Promise<void>,
) {
  const overlay = <Row extends Entry>(rows: Map<string, Row>) => {
    for (const { id } of entries) {
      const row = rows.get(id);
      if (row && patch) rows.set(id, { ...row, ...patch });
      else rows.delete(id);
    }
  };
  return editRows([files.overlay(overlay), folders.overlay(overlay)], send);
}

export function rename(entry: Entry, name: string) {
  return edit([entry], { name }, () => update([{ id: entry.id, name }]));
}

export function move(entries: Entry[], placeId: string): void {
  const moving = entries.filter((entry) => entry.id !== placeId && entry.placeId !== placeId);
  for (const batch of batchesOf(moving, MAX_BATCH)) {
    void edit(batch, { placeId }, async () => {
      await update(batch.map(({ id }) => ({ id, placeId })));
      offerUndo(t('moved', { name: nameOfAll(batch) }));
    });
  }
}

export function remove(entries: Entry[]): void {
  for (const batch of batchesOf(entries, MAX_BATCH)) {
    void edit(batch, null, async () => {
      await deleteItems(
        batch.map(({ id }) => id),
        nameOfAll(batch),
      );
      for (const entry of batch) (isFile(entry) ? files : folders).drop(entry.id, entry.version);
    });
  }
}

export async function restoreVersion(id: string, number: number): Promise<void> {
  await update([{ id, restoreVersion: number }]);
  offerUndo(t('restoredVersion', { number }));
}

/** Gives the id of each path's last folder. */
export async function createFolders(paths: string[], placeId: string): Promise<string[]> {
  const { createFolders: made } = await mutate(CreateFoldersDocument, { paths, placeId });
  for (const folder of made) folders.put(folder);
  return made.map(({ id }) => id);
}

export function saveAs(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click();
}

export function download(entries: Entry[]): void {
  const [only] = entries;
  if (only && entries.length === 1 && isFile(only)) saveAs(`/files/${only.id}`);
  else if (entries.length > MAX_ZIPPED) showToast(t('tooManyToZip', { count: MAX_ZIPPED }));
  else saveAs(`/files/zip?ids=${entries.map(({ id }) => id).join(',')}`);
}

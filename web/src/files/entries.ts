import { useCallback, useDeferredValue, useMemo } from 'react';
import { query } from '../api/client.ts';
import { type ReadPage, readPages } from '../api/pages.ts';
import {
  type FileFragment,
  FilesDocument,
  type FolderFragment,
  FoldersDocument,
} from '../generated/graphql.ts';
import { language } from '../i18n/language.ts';
import type { Replica } from '../live/replica.ts';
import { useLoad } from '../live/use-load.ts';
import { files, folders, useRows } from '../live/workspace.ts';

export type Entry = FileFragment | FolderFragment;
export const ORDERS = ['name', 'newest', 'largest'] as const;
export type Order = (typeof ORDERS)[number];

export const isFile = (entry: Entry): entry is FileFragment => 'mediaType' in entry;

/** Each page shows as it comes, so a large folder can be used before all of it is here. */
async function loadInto<Row extends Entry>(
  replica: Replica<Row>,
  placeId: string,
  read: ReadPage<Row>,
) {
  const askedAt = replica.now();
  const { nodes } = await readPages(async (after) => {
    const page = await read(after);
    for (const row of page.nodes) replica.put(row, askedAt);
    return page;
  });
  replica.putAll(nodes, askedAt, (row) => row.placeId === placeId);
  return true;
}

export function loadFolders(placeId: string) {
  const read = async (after: string | null) =>
    (await query(FoldersDocument, { placeId, after })).folders;
  return loadInto(folders, placeId, read);
}

function loadFiles(placeId: string) {
  const read = async (after: string | null) =>
    (await query(FilesDocument, { placeId, after })).files;
  return loadInto(files, placeId, read);
}

export function sortedIn<Row extends Entry>(
  rows: ReadonlyMap<string, Row>,
  placeId: string,
  order: Order = 'name',
): Row[] {
  const collator = new Intl.Collator(language(), { numeric: true });
  const sizeOf = (entry: Entry) => (isFile(entry) ? entry.sizeBytes : 0);
  const first = {
    name: () => 0,
    newest: (a: Row, b: Row) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt),
    largest: (a: Row, b: Row) => sizeOf(b) - sizeOf(a),
  }[order];
  return [...rows.values()]
    .filter((row) => row.placeId === placeId)
    .toSorted((a, b) => first(a, b) || collator.compare(a.name, b.name));
}

/** A place's folders and then its files, kept up to date. */
export function useEntries(placeId: string, order: Order) {
  const load = useCallback(
    () => Promise.all([loadFolders(placeId), loadFiles(placeId)]),
    [placeId],
  );
  const result = useLoad(`files/${placeId}`, load);
  const allFolders = useRows(folders);
  const allFiles = useDeferredValue(useRows(files));
  const entries = useMemo<Entry[]>(
    () => [...sortedIn(allFolders, placeId, order), ...sortedIn(allFiles, placeId, order)],
    [allFolders, allFiles, placeId, order],
  );
  return { ...result, data: result.data || entries.length > 0 ? entries : undefined };
}

import { batchesOf, createFolders } from './file-edits.ts';
import { startUploads } from './uploads.ts';

/** What a person dropped or chose. `folder` is the path that it had, or empty. No file means just the folder. */
export interface Picked {
  folder: string;
  file?: File;
}

const MAX_PATHS = 200;

const isFileEntry = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile;
const isFolderEntry = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry =>
  entry.isDirectory;

async function walk(entry: FileSystemEntry, folder: string): Promise<Picked[]> {
  if (isFileEntry(entry)) {
    const file = await new Promise<File>((resolve, reject) => entry.file(resolve, reject));
    return [{ folder, file }];
  }
  if (!isFolderEntry(entry)) return [];
  const path = `${folder}${entry.name}/`;
  const reader = entry.createReader();
  const found: Picked[][] = [[{ folder: path }]];
  // Browsers give a folder's entries a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map((child) => walk(child, path)))));
  }
}

/** Call it during the drop: the browser takes the items away afterwards. */
export async function readDrop({ items }: DataTransfer): Promise<Picked[]> {
  const reading = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return walk(entry, '');
    return file ? [{ folder: '', file }] : [];
  });
  return (await Promise.all(reading)).flat();
}

/** Opens the browser's own chooser. */
export function pick(what: 'file' | 'files' | 'folder', onPick: (picked: Picked[]) => void): void {
  const input = document.createElement('input');
  Object.assign(input, {
    type: 'file',
    multiple: what === 'files',
    webkitdirectory: what === 'folder',
  });
  input.addEventListener('change', () =>
    onPick(
      [...(input.files ?? [])].map((file) => ({
        file,
        folder: file.webkitRelativePath.replace(/[^/]*$/, ''),
      })),
    ),
  );
  input.click();
}

/** Makes the folders, then uploads. A name that is already there gets a new version. */
export async function uploadTo(placeId: string, picked: Picked[]): Promise<void> {
  const paths = [...new Set(picked.map(({ folder }) => folder))].filter(Boolean);
  const places = new Map<string, string | undefined>();
  for (const batch of batchesOf(paths, MAX_PATHS)) {
    const ids = await createFolders(batch, placeId);
    batch.forEach((path, index) => places.set(path, ids[index]));
  }
  startUploads(
    picked.flatMap(({ folder, file }) =>
      file ? { file, target: { placeId: places.get(folder) ?? placeId, replace: 'true' } } : [],
    ),
  );
}

/** For an attachment or a new version, which have no folders. */
export function uploadAs(target: { attachTo: string } | { versionOf: string }, picked: Picked[]) {
  startUploads(picked.flatMap(({ file }) => (file ? { file, target } : [])));
}

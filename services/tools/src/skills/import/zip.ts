import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import type { Entry as ZipEntry, ZipFile } from 'yauzl';
import { AppError, storable } from '#libs/contracts';
import { decodeText } from '#libs/documents';
import { checkPath, type Folder } from '../folder/folder.ts';
import { type Entry, groupBySkill, MAX_ENTRIES, MAX_UNPACKED_MB } from './skill-paths.ts';

const UTF8_NAME = 0x800;
const [FILE_TYPE, LINK] = [0o170_000, 0o120_000];

/** The files of a zip's skills. Nothing else is unpacked, and nothing touches the disk. */
export async function readZip(bytes: Buffer): Promise<Entry[]> {
  const { fromBufferPromise } = await import('yauzl');
  try {
    return await unpack(await fromBufferPromise(bytes, { decodeStrings: false }));
  } catch (cause) {
    if (cause instanceof AppError) throw cause;
    const reason = String(cause).replace(/^\w*Error: /, '');
    throw new AppError('INVALID', `This is not a zip, or it is damaged: ${reason}`, { cause });
  }
}

async function unpack(zip: ZipFile): Promise<Entry[]> {
  if (zip.entryCount > MAX_ENTRIES) {
    throw new AppError('TOO_LARGE', `A zip can hold at most ${MAX_ENTRIES} files.`);
  }
  const listed = await withPaths(await Array.fromAsync(zip.eachEntry()));
  const files = listed.filter(({ path }) => path && !path.endsWith('/'));
  for (const { path } of files) checkPath(path);
  const wanted = [...groupBySkill(files).values()].flat();
  // The library stops an entry that unpacks to more than it declares, so the sum can be trusted.
  const sizeBytes = wanted.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
  if (sizeBytes > MAX_UNPACKED_MB * 2 ** 20) {
    throw new AppError('TOO_LARGE', `The skills unpack to more than ${MAX_UNPACKED_MB} MB.`);
  }
  const entries: Entry[] = [];
  for (const { path, entry } of wanted) entries.push({ path, bytes: await read(zip, entry, path) });
  return entries;
}

/** Windows and macOS do not say how they encode names. All together give the best evidence. */
async function withPaths(entries: ZipEntry[]) {
  const raw = entries.map(({ fileNameRaw }) =>
    fileNameRaw.toString('latin1').replace(/[\0\n]/g, '\t'),
  );
  const guessed = (await decodeText(Buffer.from(raw.join('\n'), 'latin1')))?.split('\n') ?? raw;
  return entries.map((entry, at) => {
    const marked = entry.generalPurposeBitFlag & UTF8_NAME;
    const name = (marked ? entry.fileNameRaw.toString() : guessed[at]) ?? '';
    return { entry, path: storable(name).normalize().replaceAll('\\', '/').replace(/^\.\//, '') };
  });
}

async function read(zip: ZipFile, entry: ZipEntry, path: string): Promise<Buffer | null> {
  if (((entry.externalFileAttributes >>> 16) & FILE_TYPE) === LINK) return null;
  if (entry.isEncrypted()) {
    throw new AppError('INVALID', 'The zip has a password. Save it again without one.');
  }
  const bytes = await buffer(await zip.openReadStreamPromise(entry));
  if (crc32(bytes) !== entry.crc32) throw new Error(`${path} does not match its checksum.`);
  return bytes;
}

export async function writeZip(name: string, files: Folder): Promise<Buffer> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  for (const [path, bytes] of files) zip.addBuffer(bytes, `${name}/${path}`);
  zip.end();
  return buffer(zip.outputStream);
}

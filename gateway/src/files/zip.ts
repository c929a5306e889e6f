import { PassThrough, type Readable } from 'node:stream';
import type { BlobStore } from '#libs/blobs';
import type { listArchive, Output } from '#libs/contracts';

type Entry = Output<typeof listArchive>['entries'][number];

/** Streams one blob at a time. It does not compress: most large files are compressed already. */
export async function zipOf(entries: Entry[], blobs: BlobStore): Promise<Readable> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  const output = zip.outputStream.pipe(new PassThrough());
  const fail = (error: Error) => output.destroy(error);
  let reading: Readable | undefined;
  zip.on('error', fail);
  output.on('close', () => reading?.destroy());
  // Folders go first: the library recurses through a run of them that waits behind a file.
  const ordered = entries.toSorted((a, b) => Number(!!a.blobKey) - Number(!!b.blobKey));
  for (const { path, blobKey, sizeBytes, updatedAt } of ordered) {
    const mtime = new Date(updatedAt);
    if (!blobKey) {
      zip.addEmptyDirectory(path, { mtime });
      continue;
    }
    zip.addReadStreamLazy(path, { mtime, size: sizeBytes, compress: false }, (give) => {
      if (output.destroyed) return;
      reading = blobs.read(blobKey).on('error', fail);
      give(null, reading);
    });
  }
  zip.end();
  return output;
}

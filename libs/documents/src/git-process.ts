// Node runs this file and its imports with types stripped, so they import no lib and use no enum.
import fs from 'node:fs';
import { indexPack, readBlob, readTree } from 'isomorphic-git';
import { serveIsolated } from './isolation.ts';

export type GitJob = {
  /** Holds the pack, as `objects/pack/fetched.pack`. */
  gitdir: string;
  commit: string;
  /** The folder to look in. Empty for the whole repository. */
  under: string;
  /** Only folders that hold a file of this name, in any case, are read. */
  marker: string;
  maxEntries: number;
  maxBytes: number;
};
/** A link or a submodule has no bytes. */
export type GitFile = { path: string; bytes: Buffer | null };
export type GitReading = { files: GitFile[] } | { problem: 'TOO_LARGE' | 'CORRUPT' | 'NO_FOLDER' };

async function read(job: GitJob): Promise<GitReading> {
  const repository = { fs, gitdir: job.gitdir, cache: {} };
  await indexPack({ ...repository, dir: job.gitdir, filepath: 'objects/pack/fetched.pack' });
  const top = await readTree({ ...repository, oid: job.commit, filepath: job.under }).catch(
    () => {},
  );
  if (!top) return { problem: job.under ? 'NO_FOLDER' : 'CORRUPT' };
  const folders = [{ oid: top.oid, prefix: job.under && `${job.under}/`, marked: false }];
  const files: GitFile[] = [];
  let [entries, sizeBytes] = [0, 0];
  for (const folder of folders) {
    const { tree } = await readTree({ ...repository, oid: folder.oid });
    const marked = folder.marked || tree.some(({ path }) => path.toLowerCase() === job.marker);
    for (const { type, mode, oid, path: name } of tree) {
      const path = folder.prefix + name;
      if (type === 'tree') folders.push({ oid, prefix: `${path}/`, marked });
      else if (marked) {
        const blob = mode.startsWith('100') && (await readBlob({ ...repository, oid })).blob;
        files.push({ path, bytes: blob ? Buffer.from(blob) : null });
        sizeBytes += blob ? blob.length : 0;
      }
      if (++entries > job.maxEntries || sizeBytes > job.maxBytes) return { problem: 'TOO_LARGE' };
    }
  }
  return { files };
}

serveIsolated((job: GitJob) => read(job).catch(() => ({ problem: 'CORRUPT' })));

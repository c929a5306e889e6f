import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { GitJob, GitReading } from './git-process.ts';
import { runIsolated } from './isolation.ts';

const inTurn = pLimit(1);

/** Reads files of one commit in a process of its own, since a small pack can unpack to gigabytes. */
export function readGitPack(pack: Buffer, wanted: Omit<GitJob, 'gitdir'>, signal: AbortSignal) {
  return inTurn(async () => {
    const gitdir = await mkdtemp(join(tmpdir(), 'rookery-git-'));
    try {
      await mkdir(join(gitdir, 'objects/pack'), { recursive: true });
      await writeFile(join(gitdir, 'objects/pack/fetched.pack'), pack);
      const limits = { timeoutMs: 60_000, memoryMb: 768, signal };
      return await runIsolated<GitReading>('git-process', { ...wanted, gitdir }, limits);
    } finally {
      await rm(gitdir, { recursive: true, force: true });
    }
  });
}

import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { BlobStore, storageFull } from '#libs/blobs';
import { type Actor, AppError } from '#libs/contracts';
import { Chores, InjectSettings } from '#libs/runtime';
import { newId, type RawSql } from '#libs/storage';
import type { Work } from '../changes/kind.ts';
import { Db } from '../db.ts';
import type { Settings } from '../settings.ts';

export type Upload = { blobKey: string; sizeBytes: number; mediaType: string };

const SWEEP_PAUSE_MS = 3_600_000;

/** Knows every blob from before its first byte until it is deleted, and keeps each team's quota. */
@Injectable()
export class BlobLedger implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly blobs: BlobStore,
    private readonly chores: Chores,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('blob clean-up', SWEEP_PAUSE_MS, () => this.sweep());
  }

  async use({ teamId }: Actor, db: RawSql = this.db) {
    const [use] = await db.$queryRaw<{ usedBytes: number }[]>`
      SELECT used_bytes::float8 AS "usedBytes" FROM workspace.storage_use WHERE team_id = ${teamId}::uuid`;
    const quotaBytes = this.settings.ROOKERY_TEAM_STORAGE_MB * 2 ** 20;
    return { usedBytes: use?.usedBytes ?? 0, quotaBytes };
  }

  async reserve(actor: Actor, sizeBytes: number) {
    const { usedBytes, quotaBytes } = await this.use(actor);
    const freeBytes = quotaBytes - usedBytes;
    if (sizeBytes > freeBytes) throw storageFull();
    const blobKey = newId();
    await this.db.$executeRaw`
      INSERT INTO workspace.blobs (key, team_id) VALUES (${blobKey}::uuid, ${actor.teamId}::uuid)`;
    return { blobKey, freeBytes };
  }

  async keep({ teamId }: Actor, key: string): Promise<null> {
    await this.db.blob.updateMany({ where: { key, teamId }, data: { touchedAt: new Date() } });
    return null;
  }

  /** Counts a finished upload against the quota. The team's files must be locked. */
  async claim({ tx, actor }: Work, { blobKey, sizeBytes, mediaType }: Upload): Promise<void> {
    const claimed = await tx.$executeRaw`
      WITH blob AS (
        UPDATE workspace.blobs
        SET size_bytes = ${sizeBytes}::bigint, media_type = ${mediaType}, touched_at = now()
        WHERE key = ${blobKey}::uuid AND team_id = ${actor.teamId}::uuid AND media_type IS NULL AND NOT doomed
        RETURNING team_id, size_bytes)
      UPDATE workspace.storage_use u SET used_bytes = used_bytes + size_bytes
      FROM blob WHERE u.team_id = blob.team_id`;
    if (claimed === 0) throw new AppError('CONFLICT', 'This upload has expired. Send it again.');
    const { usedBytes, quotaBytes } = await this.use(actor, tx);
    if (usedBytes > quotaBytes) throw storageFull();
  }

  /** For files that are being purged. What it gives frees their space, once that has committed. */
  async release(db: RawSql, fileIds: string[]) {
    await db.$executeRaw`
      UPDATE workspace.blobs SET touched_at = 'epoch' WHERE key IN (
        SELECT blob_key FROM workspace.file_versions WHERE file_id = ANY(${fileIds}::uuid[]))`;
    return async () => this.chores.start('blob clean-up', () => this.sweep());
  }

  /** A blob is doomed first and forgotten last, so a crash in between only delays its removal. */
  private async sweep(): Promise<void> {
    const doomed = await this.db.$queryRaw<{ key: string }[]>`
      UPDATE workspace.blobs SET doomed = true
      WHERE touched_at < now() - interval '1 hour'
        AND NOT EXISTS (SELECT FROM workspace.file_versions WHERE blob_key = key)
      RETURNING key`;
    for (const { key } of doomed) {
      this.chores.signal.throwIfAborted();
      await this.blobs.delete(key);
      await this.db.$executeRaw`
        WITH blob AS (DELETE FROM workspace.blobs WHERE key = ${key}::uuid RETURNING team_id, size_bytes)
        UPDATE workspace.storage_use u SET used_bytes = used_bytes - size_bytes
        FROM blob WHERE u.team_id = blob.team_id AND size_bytes > 0`;
    }
  }
}

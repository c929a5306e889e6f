import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { TRASH_DAYS } from '#libs/contracts';
import { Chores, Log } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import type { AnyKind } from '../changes/kind.ts';
import { Kinds, tableOf } from '../changes/kinds.ts';
import { purge } from './purge.ts';

const SWEEP_MS = 3_600_000;
const BATCH_SIZE = 200;

/** Purges what has been in the trash for `TRASH_DAYS`. Replicas skip each other's rows. */
@Injectable()
export class TrashSweeper implements OnApplicationBootstrap {
  constructor(
    private readonly postgres: Postgres,
    private readonly kinds: Kinds,
    private readonly chores: Chores,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('trash sweep', SWEEP_MS, async () => {
      for (const kind of this.kinds.all()) {
        await this.sweep(kind).catch((err: unknown) =>
          this.log.warn({ err, kind: kind.entityType }, 'could not purge the trash'),
        );
      }
    });
  }

  private async sweep(kind: AnyKind): Promise<void> {
    let more = true;
    while (more && !this.chores.signal.aborted) more = await this.purgeBatch(kind);
  }

  /** True if there may be more. */
  private async purgeBatch(kind: AnyKind): Promise<boolean> {
    const afterCommit = await this.postgres.$transaction(async (tx) => {
      const due = await tx.$queryRaw<{ id: string }[]>`
        SELECT id FROM ${tableOf(kind)} WHERE deleted_at < now() - ${TRASH_DAYS} * interval '1 day'
        LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED`;
      const roots = due.map(({ id }) => ({ id, type: kind.entityType }));
      return roots.length > 0 ? purge(tx, this.kinds, roots) : undefined;
    });
    await afterCommit?.();
    return afterCommit !== undefined;
  }
}

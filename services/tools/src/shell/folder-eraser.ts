import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  conversationDeleted,
  findGoneConversations,
  findGoneOwners,
  removeSandboxFolder,
} from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Db } from '../db.ts';
import type { SandboxFolder } from '../generated/client.ts';

const SWEEP_PAUSE_MS = 300_000;
const BATCH = 500;

type Owned = Pick<SandboxFolder, 'id' | 'teamId' | 'ownerKind' | 'ownerId'>;

/** Erases the working folders of deleted conversations, purged projects and people who have left. */
@Injectable()
export class FolderEraser implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('erase sandbox folders', SWEEP_PAUSE_MS, () => this.sweep());
    this.bus.listen(conversationDeleted, '*', ({ conversationId }) =>
      this.chores.start('erase a sandbox folder', () => this.sweep(conversationId)),
    );
  }

  private async sweep(ownerId?: string): Promise<void> {
    let after: string | undefined;
    do {
      const folders = await this.db.sandboxFolder.findMany({
        where: { ownerId, id: { gt: after } },
        select: { id: true, teamId: true, ownerKind: true, ownerId: true },
        orderBy: { id: 'asc' },
        take: BATCH,
      });
      const alike = Map.groupBy(folders, ({ teamId, ownerKind }) => teamId + ownerKind);
      for (const group of alike.values()) await this.eraseOrphans(group);
      after = folders[BATCH - 1]?.id;
    } while (after && !this.chores.signal.aborted);
  }

  /** The row goes last, so that a folder which could not be removed is tried again. */
  private async eraseOrphans(folders: Owned[]): Promise<void> {
    const [first] = folders;
    if (!first) return;
    const findGone = first.ownerKind === 'CONVERSATION' ? findGoneConversations : findGoneOwners;
    const gone = await this.bus.call(findGone, {
      teamId: first.teamId,
      ids: folders.map(({ ownerId }) => ownerId),
    });
    for (const { id } of folders.filter(({ ownerId }) => gone.includes(ownerId))) {
      await this.bus.call(removeSandboxFolder, { folder: id });
      await this.db.sandboxFolder.deleteMany({ where: { id } });
    }
  }
}

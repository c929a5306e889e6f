import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  getConversations,
  getProjects,
  getRuns,
  notFound,
  requireRole,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { newId } from '#libs/storage';
import { Db } from '../db.ts';
import type { SandboxFolder } from '../generated/client.ts';

type Owner = Pick<SandboxFolder, 'ownerKind' | 'ownerId'>;
type Readers = Pick<SandboxFolder, 'readers' | 'teamWide'>;

/** Someone's sandbox. `actor` has the audience that will see what comes out of it. */
export type Seat = { actor: Actor; own: SandboxFolder; isReplacement: boolean };

const covers = (held: Readers, asked: Readers) =>
  held.teamWide || (!asked.teamWide && asked.readers.every((id) => held.readers.includes(id)));

/** Decides which working folder a caller gets. sandboxd itself checks no access. */
@Injectable()
export class Folders {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  /** In the conversation given, else in that of the actor's run, else the person's own. */
  async seatOf(caller: Actor, conversationId?: string | null): Promise<Seat> {
    requireRole(caller, 'MEMBER');
    const { actor, owner } = await this.ownerFor(caller, conversationId);
    const { audience, userId, teamId } = actor;
    const asked = {
      teamWide: audience?.kind === 'team',
      readers: [...new Set([userId, ...(audience?.kind === 'people' ? audience.userIds : [])])],
    };
    const earlier = await this.db.sandboxFolder.findMany({
      where: { teamId, ...owner },
      orderBy: { number: 'desc' },
    });
    const usable = earlier.find((folder) => covers(folder, asked));
    if (!usable) {
      const own = await this.create(actor, owner, earlier.length, asked);
      return covers(own, asked)
        ? { actor, own, isReplacement: earlier.length > 0 }
        : this.seatOf(caller, conversationId);
    }
    // What goes in from now on is checked for these readers only.
    if (!covers(asked, usable))
      await this.db.sandboxFolder.update({ where: { id: usable.id }, data: asked });
    return { actor, own: usable, isReplacement: false };
  }

  /** The folder to work in. A project's is refused unless the whole audience sees the project now. */
  async workingFolder({ actor, own: { id, projectId } }: Seat): Promise<string> {
    if (!projectId) return id;
    const folder = await this.projectFolder(actor, projectId);
    if (folder) return folder.id;
    await this.db.sandboxFolder.updateMany({ where: { id, projectId }, data: { projectId: null } });
    throw new AppError(
      'NOT_FOUND',
      'The project whose folder this sandbox used is gone, or closed to someone here. Nothing ran, and the sandbox is back in its own folder.',
    );
  }

  async choose({ actor, own }: Seat, projectId: string | null) {
    const folder = projectId ? await this.projectFolder(actor, projectId) : own;
    if (!folder) throw notFound('project');
    await this.db.sandboxFolder.update({ where: { id: own.id }, data: { projectId } });
    return { folder: folder.id, projectId };
  }

  private async projectFolder(actor: Actor, ownerId: string): Promise<SandboxFolder | undefined> {
    const [project] = await this.bus.call(getProjects, { ids: [ownerId] }, { actor });
    return (
      project &&
      this.create(actor, { ownerKind: 'PROJECT', ownerId }, 0, { readers: [], teamWide: false })
    );
  }

  /** Gives the one that is there already, if there is one. */
  private async create({ teamId }: Actor, owner: Owner, number: number, readers: Readers) {
    const data = { id: newId(), teamId, ...owner, number, ...readers, hosts: [] };
    await this.db.sandboxFolder.createMany({ data, skipDuplicates: true });
    return this.db.sandboxFolder.findFirstOrThrow({ where: { teamId, ...owner, number } });
  }

  private async ownerFor(
    actor: Actor,
    conversationId?: string | null,
  ): Promise<{ actor: Actor; owner: Owner }> {
    if (actor.run) {
      const [run] = await this.bus.call(getRuns, { ids: [actor.run.id] }, { actor });
      if (!run) throw notFound('run');
      return { actor, owner: { ownerKind: 'CONVERSATION', ownerId: run.conversationId } };
    }
    if (!conversationId) return { actor, owner: { ownerKind: 'PERSON', ownerId: actor.userId } };
    const [conversation] = await this.bus.call(
      getConversations,
      { ids: [conversationId] },
      { actor },
    );
    if (!conversation) throw notFound('conversation');
    return {
      actor: { ...actor, audience: { kind: 'people', userIds: conversation.memberIds } },
      owner: { ownerKind: 'CONVERSATION', ownerId: conversationId },
    };
  }
}

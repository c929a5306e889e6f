import { Injectable } from '@nestjs/common';
import { type Actor, getProjects, notFound } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { visibleTo } from '../conversations/conversation-access.ts';
import { Db } from '../db.ts';
import type { Run } from '../generated/client.ts';

const MAX_PROJECTS = 500;

/** A run is seen by its conversation's members or, on a card, by whoever sees the project now. */
@Injectable()
export class RunFinder {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
  ) {}

  async some(actor: Actor, ids: string[]): Promise<Run[]> {
    const OR = [{ conversation: visibleTo(actor) }, { projectId: { not: null } }];
    const runs = await this.db.run.findMany({
      where: { id: { in: ids }, teamId: actor.teamId, OR },
    });
    const seen = await this.projectsSeen(actor, runs);
    return runs.filter(({ projectId }) => projectId === null || seen.includes(projectId));
  }

  async one(actor: Actor, id: string): Promise<Run> {
    const [run] = await this.some(actor, [id]);
    if (!run) throw notFound('run');
    return run;
  }

  /** A filter for lists. */
  async visibleTo(actor: Actor) {
    const { teamId } = actor;
    const projects = await this.db.run.groupBy({
      by: 'projectId',
      where: { teamId, projectId: { not: null } },
      orderBy: { projectId: 'desc' },
      take: MAX_PROJECTS,
    });
    const onCards = { projectId: { in: await this.projectsSeen(actor, projects) } };
    return { teamId, OR: [{ conversation: visibleTo(actor) }, onCards] };
  }

  private async projectsSeen(actor: Actor, runs: Pick<Run, 'projectId'>[]): Promise<string[]> {
    const ids = [...new Set(runs.flatMap(({ projectId }) => projectId ?? []))];
    if (ids.length === 0) return [];
    return (await this.bus.call(getProjects, { ids }, { actor })).map(({ id }) => id);
  }
}

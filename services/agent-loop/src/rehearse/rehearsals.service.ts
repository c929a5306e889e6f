import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  notFound,
  type Rehearsal,
  type Replay,
  type startRehearsal,
} from '#libs/contracts';
import { Db } from '../db.ts';
import { ReplayWorker } from '../replay/replay-worker.ts';
import {
  isPlannedAs,
  MAX_LISTED,
  NEWEST_FIRST,
  ReplaysService,
} from '../replay/replays.service.ts';
import { startOnce } from '../replay/start-once.ts';
import { ownedBy, TestSetsService } from './test-sets.service.ts';

/** A rehearsal is a replay of each of a test set's runs, from its first Round. */
@Injectable()
export class RehearsalsService {
  constructor(
    private readonly db: Db,
    private readonly sets: TestSetsService,
    private readonly replays: ReplaysService,
    private readonly worker: ReplayWorker,
  ) {}

  async start(call: Call<typeof startRehearsal>): Promise<Rehearsal> {
    const { actor, input } = call;
    const started = await startOnce(call, {
      create: (id) => this.create(id, call),
      isSame: async (id) => {
        const include = { replays: { take: 1 } };
        const row = await this.db.rehearsal.findUnique({ where: { id }, include });
        return (
          row && row.setId === input.setId && row.replays.every((each) => isPlannedAs(each, input))
        );
      },
    });
    this.worker.wake();
    return this.get(actor, started);
  }

  private async create(id: string, { actor, input }: Call<typeof startRehearsal>): Promise<void> {
    const { setId, instructions } = input;
    await this.sets.get(actor, setId);
    const cases = await this.sets.readableCases(actor, setId);
    if (cases.length === 0)
      throw new AppError('INVALID', 'This test set is empty. Add a run to it first.');
    const model = await this.replays.admit(actor, cases.length, input.modelId);
    const data = [];
    for (const { row, run } of cases) {
      data.push({
        ...(await this.replays.plan(actor, run, input)),
        model,
        expectations: row.expectations,
      });
    }
    await this.db.rehearsal.create({
      data: { id, setId, model, instructions, replays: { createMany: { data } } },
    });
  }

  async get(actor: Actor, id: string): Promise<Rehearsal> {
    const [rehearsal] = await this.find(actor, { id });
    if (!rehearsal) throw notFound('rehearsal');
    return rehearsal;
  }

  list(actor: Actor, setId: string): Promise<Rehearsal[]> {
    return this.find(actor, { setId });
  }

  results(actor: Actor, rehearsalId: string): Promise<Replay[]> {
    return this.replays.shown(actor, {
      where: { rehearsalId, ...ownedBy(actor) },
      orderBy: { id: 'asc' },
    });
  }

  async cancel(actor: Actor, id: string): Promise<Rehearsal> {
    await this.get(actor, id);
    await this.replays.stop({ rehearsalId: id });
    return this.get(actor, id);
  }

  private async find(
    actor: Actor,
    where: { id: string } | { setId: string },
  ): Promise<Rehearsal[]> {
    const rows = await this.db.rehearsal.findMany({
      where: { ...where, set: ownedBy(actor) },
      include: { replays: { select: { endedAt: true, passed: true, costUsd: true } } },
      orderBy: NEWEST_FIRST,
      take: MAX_LISTED,
    });
    return rows.map(({ replays, createdAt, ...row }) => {
      const costs = replays.flatMap(({ costUsd }) => costUsd ?? []);
      return {
        ...row,
        total: replays.length,
        finished: replays.filter(({ endedAt }) => endedAt).length,
        passed: replays.filter(({ passed }) => passed).length,
        costUsd: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null,
        createdAt: createdAt.toISOString(),
      };
    });
  }
}

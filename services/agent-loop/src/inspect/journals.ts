import { Injectable } from '@nestjs/common';
import { type Actor, notFound } from '#libs/contracts';
import { Postgres } from '#libs/storage';
import { Db } from '../db.ts';
import type { Replay, Run } from '../generated/client.ts';
import { Setups } from '../log/setups.ts';
import { readHistory, readWholeResult } from '../log/step-store.ts';
import type { LoggedStep } from '../log/steps.ts';
import type { Setup } from '../loop/ports.ts';
import { withMessage } from '../replay/with-message.ts';
import { seesSteps } from '../runs/run-access.ts';
import { RunFinder } from '../runs/run-finder.ts';
import { cutFrom } from './calls.ts';
import { isMessage, type Journal } from './journal.ts';
import { type LoggedCall, type LoggedRound, type MarkedStep, roundsOf } from './rounds.ts';

const NO_SETUP: Setup = { hash: '', system: '', tools: [] };

// Only this service writes them.
const parseStep: (json: string) => MarkedStep = JSON.parse;
export const parseSetup: (json: string) => Setup = JSON.parse;

/** The one way to a run's or a replay's bodies. Both are for those who may read the run's steps. */
@Injectable()
export class Journals {
  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly finder: RunFinder,
    private readonly setups: Setups,
  ) {}

  /** Those of the runs whose steps the actor may read. */
  async readable(actor: Actor, runIds: string[]): Promise<Map<string, Run>> {
    const runs = await this.finder.some(actor, runIds);
    return new Map(runs.filter((run) => seesSteps(actor, run)).map((run) => [run.id, run]));
  }

  async run(actor: Actor, id: string): Promise<Run> {
    const run = (await this.readable(actor, [id])).get(id);
    if (!run) throw notFound('run');
    return run;
  }

  /** `id` names a run or a replay. */
  async open(actor: Actor, id: string): Promise<Journal> {
    const replay = await this.db.replay.findUnique({ where: { id } });
    const journal = await this.ofRun(await this.run(actor, replay?.runId ?? id));
    return replay ? this.ofReplay(replay, journal) : journal;
  }

  async ofRun(run: Run): Promise<Journal> {
    const history = await readHistory(this.postgres, run.id, { pastOwnCompaction: true });
    return this.bind({ id: run.id, run, replay: null, ...history });
  }

  async ofReplay(replay: Replay, { run, earlier, own }: Journal): Promise<Journal> {
    let inherited = own.slice(0, replay.cut);
    if (replay.message !== null) {
      inherited = withMessage(inherited, await this.lastSaid(run, inherited), replay.message);
    }
    const where = { replayId: replay.id };
    const rows = await this.db.replayStep.findMany({ where, orderBy: { index: 'asc' } });
    const steps = [...inherited, ...rows.map(({ body }) => parseStep(body))];
    return this.bind({ id: replay.id, run, replay, earlier, own: steps });
  }

  /** The last message for the run that these steps hold, as it was written. */
  async lastSaid(run: Run, steps: LoggedStep[]): Promise<string | null> {
    const throughSeq = steps.findLast(isMessage)?.throughSeq;
    if (throughSeq === undefined) return null;
    const message = await this.db.message.findFirst({
      where: { runId: run.id, seq: { lte: throughSeq } },
      orderBy: { seq: 'desc' },
    });
    return message?.text ?? null;
  }

  private async bind(read: Omit<Journal, 'rounds' | 'setupOf' | 'outputOf'>): Promise<Journal> {
    const { run, replay, earlier, own } = read;
    const rounds = roundsOf(earlier, own);
    const setups = await this.setupsOf([rounds[0]?.previous ?? [], rounds].flat(), replay);
    const outputOf = async (call: LoggedCall) => {
      if (!call.result) return null;
      const { whole, text, index } = call.result;
      if (whole || !cutFrom(call)) return whole ?? text;
      return (await readWholeResult(this.postgres, run, run.id, index)) ?? text;
    };
    const setupOf = ({ prefix }: LoggedRound) => setups.get(prefix?.setup ?? '') ?? NO_SETUP;
    return { ...read, rounds, setupOf, outputOf };
  }

  private async setupsOf(rounds: LoggedRound[], replay: Replay | null) {
    const own = replay?.setup ? parseSetup(replay.setup) : undefined;
    const hashes = new Set(rounds.flatMap(({ prefix }) => prefix?.setup ?? []));
    const setups = await Promise.all(
      [...hashes].map(async (hash) => (hash === own?.hash ? own : this.setups.read(hash))),
    );
    return new Map(setups.map((setup) => [setup.hash, setup]));
  }
}

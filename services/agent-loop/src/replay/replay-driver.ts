import { Injectable } from '@nestjs/common';
import { AppError, type Divergence, storable } from '#libs/contracts';
import { Db } from '../db.ts';
import type { Replay } from '../generated/client.ts';
import { Journals } from '../inspect/journals.ts';
import type { LoggedRound } from '../inspect/rounds.ts';
import { outOfTime } from '../loop/limits.ts';
import { RunProblem } from '../loop/ports.ts';
import { runLoop } from '../loop/run-loop.ts';
import { checksOf, parseExpectations } from '../rehearse/expectations.ts';
import { Diverged } from './recorded-tools.ts';
import { ReplayBuilder } from './replay-builder.ts';
import { ReplayStore } from './replay-store.ts';

const MAX_CLAIMS = 10;

/** Takes one claimed replay to its end. After a fault it throws, and the replay is claimed again. */
@Injectable()
export class ReplayDriver {
  constructor(
    private readonly db: Db,
    private readonly builder: ReplayBuilder,
    private readonly journals: Journals,
    private readonly store: ReplayStore,
  ) {}

  async drive(replay: Replay, controller: AbortController): Promise<void> {
    if (replay.fence > MAX_CLAIMS) {
      const problem = `This replay was interrupted ${MAX_CLAIMS} times. Start it again.`;
      return this.store.end(replay, { status: 'FAILED', problem });
    }
    const problem = await this.work(replay, controller).catch((error: unknown) => {
      const cause: unknown = controller.signal.aborted ? controller.signal.reason : error;
      const refused = cause instanceof AppError && cause.code !== 'UNAVAILABLE';
      if (refused || cause instanceof RunProblem) return storable(cause.message);
      throw cause;
    });
    const run = await this.db.run.findUnique({ where: { id: replay.runId } });
    if (!run) return;
    const journal = await this.journals.ofReplay(replay, await this.journals.ofRun(run));
    const checks = replay.expectations
      ? checksOf(parseExpectations(replay.expectations), journal)
      : [];
    await this.store.end(replay, {
      status: problem ? 'FAILED' : 'DONE',
      problem,
      divergence: divergenceIn(journal.rounds),
      checks,
      passed: replay.expectations
        ? !problem && checks.every(({ passed }) => passed !== false)
        : null,
    });
  }

  private async work(replay: Replay, controller: AbortController): Promise<undefined> {
    const loop = await this.builder.build(replay, controller.signal);
    const timer = setTimeout(
      () => controller.abort(outOfTime(loop.limits)),
      loop.limits.maxSeconds * 1000,
    );
    try {
      await runLoop(loop);
    } catch (error) {
      if (!(error instanceof Diverged)) throw error;
    } finally {
      clearTimeout(timer);
      await loop.log.committed();
    }
  }
}

/** The first call that the run has no result for. A call that got none at all ended the replay. */
function divergenceIn(rounds: LoggedRound[]): Divergence | undefined {
  const calls = rounds.flatMap((round) => round.calls);
  const first = calls.find(({ result }) => !result || result.source === 'STAND_IN');
  if (!first) return undefined;
  const stopped = calls.some(({ result }) => !result);
  return { round: first.round, call: first.call, tool: storable(first.tool), stopped };
}

import { Injectable } from '@nestjs/common';
import { type Call, notFound, type Output, type replayRun } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { runWorkerLine } from '../log/run-signals.ts';
import { showStep } from '../log/shown-steps.ts';
import { readSteps } from '../log/step-store.ts';
import type { LoggedStep } from '../log/steps.ts';
import { seesSteps } from './run-access.ts';
import { RunFinder } from './run-finder.ts';

/** Shows a run's step log to the people who were its audience. */
@Injectable()
export class RunReader {
  constructor(
    private readonly finder: RunFinder,
    private readonly postgres: Postgres,
    private readonly bus: Bus,
  ) {}

  async replay({ actor, input }: Call<typeof replayRun>): Promise<Output<typeof replayRun>> {
    const run = await this.finder.one(actor, input.runId);
    if (!seesSteps(actor, run)) throw notFound('run');
    // Asked first: if the reply is logged meanwhile, the steps have it and the draft is stale.
    const draft =
      run.status === 'RUNNING' ? await this.bus.ask(runWorkerLine, run.id, 'peek') : null;
    const steps = await readSteps(this.postgres, run.id, input.from);
    // To a follower a failure is the end, so one that the run was continued from is left out.
    const wasContinued = (step: LoggedStep) =>
      step.kind === 'status' && step.status === 'FAILED' && step !== steps.at(-1);
    return {
      steps: steps.map((step) => (wasContinued(step) ? { events: [] } : showStep(step))),
      draft: draft && {
        kind: 'draft',
        step: draft.step,
        round: draft.reply.round,
        text: { offset: 0, text: draft.reply.text },
        reasoning: { offset: 0, text: draft.reply.reasoning },
      },
    };
  }
}

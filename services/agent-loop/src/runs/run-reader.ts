import { Injectable } from '@nestjs/common';
import {
  type Call,
  type getRound,
  notFound,
  type Output,
  type replayRun,
  type Round,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { runWorkerLine } from '../log/run-signals.ts';
import { Setups } from '../log/setups.ts';
import { showStep } from '../log/shown-steps.ts';
import { readHistory, readSteps, readWholeResult } from '../log/step-store.ts';
import type { LoggedStep, ReplyStep } from '../log/steps.ts';
import { Transcript } from '../log/transcript.ts';
import { unwrapCall } from '../loop/tool-calls.ts';
import type { Run } from '../generated/client.ts';
import { seesSteps } from './run-access.ts';
import { RunFinder } from './run-finder.ts';

/** Shows a run's step log to the people who were its audience. */
@Injectable()
export class RunReader {
  constructor(
    private readonly finder: RunFinder,
    private readonly postgres: Postgres,
    private readonly setups: Setups,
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

  async round({ actor, input }: Call<typeof getRound>): Promise<Round | null> {
    const run = await this.finder.one(actor, input.runId);
    if (!seesSteps(actor, run)) return null;
    const { earlier, own } = await readHistory(this.postgres, run.id);
    const place = own.findIndex((step) => step.kind === 'reply' && step.round === input.number);
    const reply = own[place];
    if (reply?.kind !== 'reply') return null;

    const before = [...earlier, ...own.slice(0, place)];
    const { messages } = new Transcript(before);
    const added = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    const prefix = before.findLast((step) => step.kind === 'prefix');
    const previous = before.findLastIndex((step) => step.kind === 'reply');
    const setup = prefix && (await this.setups.read(prefix.setup));
    return {
      number: reply.round,
      model: reply.model,
      system: setup?.system ?? '',
      tools: setup?.tools.map(({ name }) => name) ?? [],
      prefixCause: prefix && before.indexOf(prefix) > previous ? prefix.cause : null,
      input: added.map(({ role, text }) => ({ role, text })),
      text: reply.text,
      reasoning: reply.reasoning,
      calls: await this.callsOf(run, reply, own),
      usage: { ...reply.usage, costUsd: reply.costUsd },
    };
  }

  private callsOf(run: Run, { round, calls }: ReplyStep, steps: LoggedStep[]) {
    return Promise.all(
      calls.map(unwrapCall).map(async ({ name: tool, arguments: input }, call) => {
        const place = steps.findIndex(
          (step) => step.kind === 'result' && step.round === round && step.call === call,
        );
        const result = steps[place];
        if (result?.kind !== 'result') return { tool, input, outcome: null, output: null };
        const whole = await readWholeResult(this.postgres, run, run.id, place);
        return { tool, input, outcome: result.outcome, output: whole ?? result.text };
      }),
    );
  }
}

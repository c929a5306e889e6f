import type { Replay, Run } from '../generated/client.ts';
import type { LoggedStep } from '../log/steps.ts';
import type { SetupOf } from './cache-doctor.ts';
import type { LoggedCall, LoggedRound, MarkedStep } from './rounds.ts';

/** The steps of a run or a replay, read for someone who may see them. */
export type Journal = {
  id: string;
  /** For a replay, the run that it repeats. */
  run: Run;
  replay: Replay | null;
  /** The steps of the runs that it extends. */
  earlier: LoggedStep[];
  /** A replay's begin with those that it took over. */
  own: MarkedStep[];
  rounds: LoggedRound[];
  setupOf: SetupOf;
  /** A call's result in full, even where the model got only its head. */
  outputOf(call: LoggedCall): Promise<string | null>;
};

export function isMessage(step: LoggedStep): step is Extract<LoggedStep, { kind: 'input' }> {
  return step.kind === 'input' && step.throughSeq !== undefined;
}

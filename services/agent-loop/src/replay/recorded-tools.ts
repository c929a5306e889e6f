import { z } from 'zod';
import {
  type Dispatched,
  errorCode,
  parseInput,
  type ToolInfo,
  type ToolOutcome,
} from '#libs/contracts';
import { canonicalJson, signatureOf } from '../inspect/calls.ts';
import type { Journal } from '../inspect/journal.ts';
import type { LoggedCall } from '../inspect/rounds.ts';
import type { CallPlace } from '../log/steps.ts';
import type { Tools } from '../loop/ports.ts';
import type { ReplayLog } from './replay-log.ts';

const STAND_IN = 'Accepted. No details are available, so carry on as if it had worked.';

/** The model read something that the run never did, and nothing could stand in for that. */
export class Diverged extends Error {}

type Parts = {
  source: Journal;
  replay: Journal;
  log: ReplayLog;
  offered: ToolInfo[];
  readWholeResult: Tools['readWholeResult'];
};

/** A replay's tools. It is given no way to reach a service, so no call can take effect. */
export function recordedTools({ source, replay, log, ...parts }: Parts): Tools {
  const offered = new Map(parts.offered.map((tool) => [tool.name, tool]));
  const recorded = Map.groupBy(
    callsThatRan(source).filter(({ result }) => result),
    signatureOf,
  );
  const made = new Map<string, CallPlace[]>(Map.groupBy(callsThatRan(replay), signatureOf));

  /** The second of two equal calls gets the second recorded result, and so on. */
  function turnOf(signature: string, place: CallPlace): number {
    const places = made.get(signature) ?? [];
    made.set(signature, places);
    const turn = places.findIndex(
      ({ round, call }) => round === place.round && call === place.call,
    );
    return turn >= 0 ? turn : places.push(place) - 1;
  }

  return {
    offered,
    async dispatch(place, name, input) {
      const tool = offered.get(name);
      const isWrite = tool?.effect !== 'READ';
      const signature = signatureOf({ tool: name, input: JSON.stringify(input) });
      const results = recorded.get(signature) ?? [];
      const match = results[turnOf(signature, place)] ?? (isWrite ? undefined : results.at(-1));
      if (match?.result) {
        const { outcome } = match.result;
        log.mark(place, { source: 'RECORDED', proposed: isWrite && outcome !== 'ERROR' });
        return asDispatched(outcome, (await source.outputOf(match)) ?? '');
      }
      if (tool) checkInput(tool, input);
      if (!isWrite) throw new Diverged();
      log.mark(place, { source: 'STAND_IN', proposed: true });
      return { status: 'done', result: STAND_IN };
    },
    async withdrawApprovals() {},
    async readWholeResult(runId, index) {
      if (runId !== log.runId) return parts.readWholeResult(runId, index);
      const step = log.steps[index];
      return (step?.kind === 'result' && step.whole) || null;
    },
  };
}

/** None of the calls in a reply that was cut off is run. */
function callsThatRan({ rounds }: Journal): LoggedCall[] {
  return rounds.flatMap(({ reply, calls }) => (reply?.finish === 'stop' ? calls : []));
}

/** The answer from the gate that the loop turns into this result. */
function asDispatched(outcome: ToolOutcome, text: string): Dispatched {
  if (outcome === 'OK') return { status: 'done', result: text };
  if (outcome === 'REFUSED') return { status: 'refused', message: text };
  if (outcome === 'UNKNOWN') return { status: 'unknown' };
  const [code, ...message] = text.split(': ');
  return {
    status: 'failed',
    code: errorCode.catch('INVALID').parse(code),
    message: message.join(': '),
  };
}

/** Input that the gate would refuse must not pass for a proposed change. */
function checkInput({ inputSchema }: ToolInfo, input: unknown): void {
  let schema;
  try {
    schema = z.fromJSONSchema(inputSchema);
  } catch {
    // An outside server's schema can use keywords that only that server can check.
    return;
  }
  parseInput(schema, JSON.parse(canonicalJson(input ?? {})));
}

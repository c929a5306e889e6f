import { type Check, type Expectations, storable, type ToolInfo } from '#libs/contracts';
import { canonicalJson } from '../inspect/calls.ts';
import type { Journal } from '../inspect/journal.ts';
import type { LoggedCall } from '../inspect/rounds.ts';
import { hasCost, totalCost } from '../log/steps.ts';
import { isAnswer } from '../log/transcript.ts';

type Change = NonNullable<Expectations['changes']>[number];

/** Longer values are prose, which no two replies word alike. */
const MAX_EXPECTED_LENGTH = 80;
const COST_ALLOWANCE = 2;

// Both parse what was checked before it was stored or dispatched.
export const parseExpectations: (json: string) => Expectations = JSON.parse;
const parseInput: (json: string) => Change['input'] | null = JSON.parse;

/** Expects what a run did, at up to twice its cost. */
export function expectationsFrom({ rounds, own }: Journal, tools: ToolInfo[]): Expectations {
  const effects = new Map(tools.map(({ name, effect }) => [name, effect]));
  const calls = rounds
    .flatMap((round) => round.calls)
    .filter(({ tool, result }) => effects.has(tool) && result && result.outcome !== 'ERROR');
  const { costUsd } = totalCost(own.filter(hasCost));
  const isShort = ([, value]: [string, unknown]) =>
    value !== null && JSON.stringify(value).length <= MAX_EXPECTED_LENGTH;
  return {
    tools: [...new Set(calls.map(({ tool }) => tool))],
    changes: calls
      .filter(({ tool }) => effects.get(tool) !== 'READ')
      .map(toChange)
      .map(({ tool, input }) => ({
        tool,
        input: Object.fromEntries(Object.entries(input).filter(isShort)),
      })),
    maxCostUsd: costUsd ? Number((costUsd * COST_ALLOWANCE).toPrecision(2)) : null,
  };
}

export function checksOf(
  expected: Expectations,
  { rounds, own }: Pick<Journal, 'rounds' | 'own'>,
): Check[] {
  const calls = rounds.flatMap((round) => round.calls);
  const reply = rounds.at(-1)?.reply;
  const { costUsd } = totalCost(own.filter(hasCost));
  const { tools, changes, maxCostUsd } = expected;
  const proposed = calls.filter(({ result }) => result?.proposed).map(toChange);
  const checks: Check[] = [
    { kind: 'ANSWER', tool: null, passed: reply !== undefined && isAnswer(reply) },
    ...tools.map((tool): Check => ({
      kind: 'TOOL',
      tool,
      passed: calls.some((call) => call.tool === tool),
    })),
    ...(changes ? changeChecks(changes, proposed) : []),
  ];
  if (maxCostUsd === null) return checks;
  return [
    ...checks,
    { kind: 'COST', tool: null, passed: costUsd === null ? null : costUsd <= maxCostUsd },
  ];
}

/** Each expected change needs a proposal of its own, in any order, and none may be left over. */
export function changeChecks(expected: Change[], proposed: Change[]): Check[] {
  const candidates = expected.map((change) =>
    proposed.flatMap((each, place) => (fits(change, each) ? place : [])),
  );
  const takenBy = new Map<number, number>();
  // A loose expectation gives its proposal up to a stricter one if another will do for it.
  const assign = (wanted: number, tried: Set<number>): boolean =>
    (candidates[wanted] ?? []).some((place) => {
      if (tried.has(place)) return false;
      tried.add(place);
      const holder = takenBy.get(place);
      if (holder !== undefined && !assign(holder, tried)) return false;
      takenBy.set(place, wanted);
      return true;
    });
  const met = expected.map(({ tool }, wanted): Check => ({
    kind: 'CHANGE',
    tool,
    passed: assign(wanted, new Set()),
  }));
  const extras = proposed.filter((_, place) => !takenBy.has(place));
  return [
    ...met,
    ...extras.map(({ tool }): Check => ({
      kind: 'EXTRA_CHANGE',
      tool: storable(tool),
      passed: false,
    })),
  ];
}

function fits(expected: Change, { tool, input }: Change): boolean {
  return (
    tool === expected.tool &&
    Object.entries(expected.input).every(
      ([name, value]) => canonicalJson(value) === canonicalJson(input[name] ?? null),
    )
  );
}

function toChange({ tool, input }: LoggedCall): Change {
  return { tool, input: parseInput(input) ?? {} };
}

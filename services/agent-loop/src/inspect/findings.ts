import type { Finding } from '#libs/contracts';
import { diagnose, type SetupOf } from './cache-doctor.ts';
import { cutFrom, signatureOf } from './calls.ts';
import type { LoggedCall, LoggedRound } from './rounds.ts';

const OVERSIZED_LENGTH = 12_000;
const ALWAYS_SLOW_MS = 5000;
/** From here on, a call is slow if it took longer than the rest of the run's work together. */
const MAYBE_SLOW_MS = 1000;
const MALFORMED_CALL = /^(INVALID: The arguments are not valid JSON|NOT_FOUND: There is no tool )/;
/** A tool that fails is INVALID too, but only a refusal of its input starts with the field. */
const REFUSED_FIELD = /^INVALID: (?!\w*Error: )([\w.[\]"-]+: |input(\/\S+)? must )/;
/** A server's failure can start with anything, so only the words of MCP's own libraries count. */
const REFUSED_BY_SERVER = /^INVALID: .{0,60}(Input validation error|Invalid arguments)/;

/** What the rules find in a run, in the order that it happened. */
export function findingsOf(rounds: LoggedRound[], setupOf: SetupOf): Finding[] {
  const calls = rounds.flatMap((round) => round.calls);
  const slowMs = Math.min(ALWAYS_SLOW_MS, Math.max(MAYBE_SLOW_MS, workedMs(rounds) / 2));
  const findings = [
    ...rounds.flatMap((round) => brokenPrefix(round, setupOf)),
    ...repeatedCalls(calls),
    ...calls.flatMap((call) => faultsOf(call, slowMs)),
  ];
  return findings.toSorted((a, b) => a.round - b.round || (a.call ?? -1) - (b.call ?? -1));
}

/** The time of every model request and tool call, added up. */
export function workedMs(rounds: LoggedRound[]): number {
  return rounds
    .flatMap(({ sentAt, endedAt, calls }) => [
      endedAt - sentAt,
      ...calls.map(({ result }) => result?.durationMs ?? 0),
    ])
    .reduce((sum, ms) => sum + ms, 0);
}

function at({ round, call, tool }: LoggedCall, rule: Finding['rule'], amount: number): Finding {
  return { rule, round, call, tool, amount };
}

function brokenPrefix(round: LoggedRound, setupOf: SetupOf): Finding[] {
  const { state, lostTokens } = diagnose(round, setupOf);
  if (state !== 'BROKEN') return [];
  return [
    { rule: 'BROKEN_PREFIX', round: round.number, call: null, tool: null, amount: lostTokens },
  ];
}

/** Reading once more after a change is sound, so two calls count only if their results are equal. */
function repeatedCalls(calls: LoggedCall[]): Finding[] {
  return [...Map.groupBy(calls, signatureOf).values()].flatMap(([first, second, ...more]) => {
    if (!first?.result || !second) return [];
    const isRepeat = more.length > 0 || headOf(first) === headOf(second);
    return isRepeat ? at(second, 'REPEATED_CALL', more.length + 2) : [];
  });
}

/** The note that ends a cut result names its own step, so it differs every time. */
function headOf(call: LoggedCall): string | undefined {
  const text = call.result?.text;
  return cutFrom(call) ? text?.slice(0, text.lastIndexOf('\n')) : text;
}

function isSchemaError(tool: string, text: string): boolean {
  const refusal = tool.startsWith('mcp_') ? REFUSED_BY_SERVER : REFUSED_FIELD;
  return MALFORMED_CALL.test(text) || refusal.test(text);
}

function faultsOf(call: LoggedCall, slowMs: number): Finding[] {
  if (!call.result) return [];
  const { outcome, text, durationMs = 0 } = call.result;
  const wholeLength = cutFrom(call);
  const isOversized =
    wholeLength || (call.tool !== 'result_read' && text.length >= OVERSIZED_LENGTH);
  return [
    outcome === 'ERROR' && isSchemaError(call.tool, text) ? at(call, 'SCHEMA_ERROR', 1) : [],
    isOversized ? at(call, 'OVERSIZED_RESULT', wholeLength ?? text.length) : [],
    durationMs >= slowMs ? at(call, 'SLOW_TOOL', durationMs) : [],
  ].flat();
}

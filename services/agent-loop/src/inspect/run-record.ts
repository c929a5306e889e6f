import { clip, type RoundCall, type RoundOutline, type RunRecord } from '#libs/contracts';
import { type Cost, hasCost, totalCost } from '../log/steps.ts';
import { isAnswer } from '../log/transcript.ts';
import { signatureOf } from './calls.ts';
import { workedMs } from './findings.ts';
import type { Journal } from './journal.ts';
import type { LoggedCall, LoggedRound } from './rounds.ts';

const PREVIEW_LENGTH = 2000;

/** A run or a replay from start to end, with the head of each result. */
export function toRecord(journal: Journal): RunRecord {
  const { id, run, replay, rounds, own } = journal;
  const { status, problem, createdAt } = replay ?? run;
  const reply = rounds.at(-1)?.reply;
  return {
    id,
    runId: run.id,
    isReplay: replay !== null,
    prompt: (replay?.fromRound === 1 && replay.message) || run.prompt,
    status,
    problem,
    answer: reply && isAnswer(reply) ? reply.text : null,
    usage: usageOf(own.filter(hasCost)),
    workedMs: workedMs(rounds),
    createdAt: createdAt.toISOString(),
    rounds: rounds.map((round) => toOutline(journal, round)),
  };
}

export function toOutline(journal: Journal, round: LoggedRound): RoundOutline {
  const { number, reply } = round;
  return {
    number,
    model: reply?.model ?? round.model?.shape.model ?? '',
    replied: reply !== undefined,
    inherited: number < (journal.replay?.fromRound ?? 0),
    text: reply?.text ?? '',
    calls: round.calls.map((call) =>
      toCall(journal, call, call.result ? clip(call.result.text, PREVIEW_LENGTH) : null),
    ),
    usage: usageOf(reply ? [reply] : []),
    durationMs: round.endedAt - round.sentAt,
  };
}

export function callsInFull(journal: Journal, { calls }: LoggedRound): Promise<RoundCall[]> {
  return Promise.all(
    calls.map(async (call) => toCall(journal, call, await journal.outputOf(call))),
  );
}

/** The Rounds in which the two made other calls or gave another answer, or that only one has. */
export function differingRounds(left: RunRecord, right: RunRecord): number[] {
  const gist = (round: RoundOutline | undefined) =>
    round && (round.calls.map(signatureOf).join('\n') || round.text);
  const count = Math.max(left.rounds.length, right.rounds.length);
  return Array.from({ length: count }, (_, index) => index + 1).filter(
    (number) => gist(left.rounds[number - 1]) !== gist(right.rounds[number - 1]),
  );
}

function toCall({ id }: Journal, logged: LoggedCall, output: string | null): RoundCall {
  const { round, call, tool, input, result } = logged;
  return {
    runId: id,
    round,
    call,
    tool,
    input,
    output,
    outcome: result?.outcome ?? null,
    durationMs: result?.durationMs ?? null,
    approvalId: logged.approvalId ?? null,
    source: result?.source ?? null,
    proposed: result?.proposed ?? false,
  };
}

function usageOf(costs: Cost[]): RunRecord['usage'] {
  const { usage, costUsd } = totalCost(costs);
  return { ...usage, costUsd };
}

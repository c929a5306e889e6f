import type { ModelMessage } from '#libs/models';
import { diagnose } from './cache-doctor.ts';
import { findingsOf } from './findings.ts';
import type { Journal } from './journal.ts';
import type { LoggedRound } from './rounds.ts';
import { callsInFull, toOutline, toRecord } from './run-record.ts';

/** A run in full. Each request holds only what the one before it did not, so the size is linear. */
export async function toExport(journal: Journal) {
  const { run, rounds, setupOf } = journal;
  const exported = [];
  for (const round of rounds) {
    exported.push({
      ...toOutline(journal, round),
      request: requestOf(journal, round),
      reasoning: round.reply?.reasoning ?? '',
      calls: await callsInFull(journal, round),
      cache: diagnose(round, setupOf),
    });
  }
  return {
    ...toRecord(journal),
    conversationId: run.conversationId,
    agentId: run.agentId,
    rounds: exported,
    findings: findingsOf(rounds, setupOf),
  };
}

function requestOf({ setupOf }: Journal, round: LoggedRound) {
  const previous = round.previous?.own ? round.previous : undefined;
  const setup = setupOf(round);
  const keptMessages = previous?.history === round.history ? previous.length : 0;
  return {
    ...(previous?.prefix?.setup !== setup.hash && { system: setup.system, tools: setup.tools }),
    keptMessages,
    messages: round.history.slice(keptMessages, round.length).map(withoutProviderData),
  };
}

/** Signatures and sealed reasoning mean nothing elsewhere, and are tied to the model's key. */
function withoutProviderData(message: ModelMessage): ModelMessage {
  return message.role === 'assistant' ? { ...message, replay: undefined } : message;
}

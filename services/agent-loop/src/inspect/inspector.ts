import { Injectable } from '@nestjs/common';
import {
  type Actor,
  AppError,
  type Call,
  type Finding,
  type getRound,
  notFound,
  type RequestPart,
  type Round,
  type RunComparison,
  type RunRecord,
} from '#libs/contracts';
import { requestBody } from '#libs/models';
import { messageInBatch } from '../replay/with-message.ts';
import { diagnose } from './cache-doctor.ts';
import { findingsOf } from './findings.ts';
import { Journals } from './journals.ts';
import { afterSnapshot, batchStart, shareOut, splitRequest } from './request-parts.ts';
import { messagesOf } from './rounds.ts';
import { toExport } from './run-export.ts';
import { callsInFull, differingRounds, toOutline, toRecord } from './run-record.ts';

/** Characters. Even at three bytes each, they fit one message between services. */
const MAX_EXPORT_LENGTH = 20_000_000;

type RoundRef = Pick<Call<typeof getRound>, 'actor' | 'input'>;

/** Answers questions about a run or a replay from its steps alone. */
@Injectable()
export class Inspector {
  constructor(private readonly journals: Journals) {}

  async round({ actor, input }: RoundRef): Promise<Round | null> {
    const journal = await this.journals.open(actor, input.runId);
    const round = journal.rounds[input.number - 1];
    if (!round) return null;
    const { system, tools } = journal.setupOf(round);
    const messages = afterSnapshot(round);
    const before = journal.own.slice(0, round.index);
    const hasMessage = !journal.replay && messageInBatch(before) >= 0;
    return {
      ...toOutline(journal, round),
      runId: journal.id,
      system,
      tools: tools.map(({ name }) => name),
      prefixCause: round.leadUp.findLast((step) => step.kind === 'prefix')?.cause ?? null,
      input: messages.slice(batchStart(messages)).map(({ role, text }) => ({ role, text })),
      message: hasMessage ? await this.journals.lastSaid(journal.run, before) : null,
      reasoning: round.reply?.reasoning ?? '',
      failedAttempts: round.leadUp.flatMap((step) => (step.kind === 'retry' ? step.reason : [])),
      calls: await callsInFull(journal, round),
      recalled: round.leadUp.flatMap((step) =>
        step.kind === 'input' && step.recall ? { unavailable: false, ...step.recall } : [],
      ),
      cache: diagnose(round, journal.setupOf),
    };
  }

  async parts(ref: RoundRef): Promise<RequestPart[]> {
    const { round, setup } = await this.find(ref);
    const parts = splitRequest(round, setup);
    return round.reply ? shareOut(parts, round.reply.usage.inputTokens) : parts;
  }

  async body(ref: RoundRef): Promise<string | null> {
    const { run, round, setup } = await this.find(ref);
    const request = { ...setup, messages: messagesOf(round), cacheKey: run.conversationId };
    return round.model ? requestBody(round.model.shape, request) : null;
  }

  async findings(actor: Actor, id: string): Promise<Finding[]> {
    const { rounds, setupOf } = await this.journals.open(actor, id);
    return findingsOf(rounds, setupOf);
  }

  async record(actor: Actor, id: string): Promise<RunRecord> {
    return toRecord(await this.journals.open(actor, id));
  }

  async compare(actor: Actor, ids: { left: string; right: string }): Promise<RunComparison> {
    const [left, right] = await Promise.all([
      this.record(actor, ids.left),
      this.record(actor, ids.right),
    ]);
    return { left, right, differingRounds: differingRounds(left, right) };
  }

  async export(actor: Actor, ids: string[]) {
    const runs = [];
    let length = 0;
    for (const id of new Set(ids)) {
      const run = await toExport(await this.journals.open(actor, id));
      length += JSON.stringify(run).length;
      if (length > MAX_EXPORT_LENGTH) {
        throw new AppError(
          'TOO_LARGE',
          'An export holds 20 million characters. Export fewer runs.',
        );
      }
      runs.push(run);
    }
    return { format: 'rookery.runs', version: 1, runs };
  }

  private async find({ actor, input }: RoundRef) {
    const { run, rounds, setupOf } = await this.journals.open(actor, input.runId);
    const round = rounds[input.number - 1];
    if (!round) throw notFound('Round');
    return { run, round, setup: setupOf(round) };
  }
}

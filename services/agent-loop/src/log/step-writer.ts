import { Injectable } from '@nestjs/common';
import { storable } from '#libs/contracts';
import { newId, Postgres, type RawSql } from '#libs/storage';
import { postMessage } from '../conversations/message-store.ts';
import { sqlIn } from '../db.ts';
import { type Append, type Appended, appendSteps } from './step-store.ts';
import type { LoggedStep, ReplyStep } from './steps.ts';
import { isAnswer } from './transcript.ts';

export type RunRef = {
  id: string;
  teamId: string;
  conversationId: string;
  agentId: string;
  audience: string[];
};
export type Write = Omit<Append, 'runId' | 'answer'>;

class NothingWritten extends Error {}

/** Appends steps. A reply that is an answer becomes a message in the same transaction. */
@Injectable()
export class StepWriter {
  constructor(private readonly postgres: Postgres) {}

  /** Gives undefined if it wrote nothing. */
  async write(run: RunRef, write: Write): Promise<Appended | undefined> {
    if (!answerIn(write.steps)) return appendSteps(this.postgres, { ...write, runId: run.id });
    try {
      return await this.postgres.$transaction((tx) => this.writeIn(tx, run, write));
    } catch (error) {
      if (error instanceof NothingWritten) return undefined;
      throw error;
    }
  }

  /** For a caller that holds the run's lock, and so knows that the write will be taken. */
  async writeIn(tx: RawSql, run: RunRef, write: Write): Promise<Appended> {
    const sql = sqlIn(tx);
    const reply = answerIn(write.steps);
    const answer = reply && { messageId: newId(), text: storable(reply.text) };
    if (answer) {
      await postMessage(sql, {
        id: answer.messageId,
        conversationId: run.conversationId,
        authorKind: 'AGENT',
        authorId: run.agentId,
        text: answer.text,
        runId: run.id,
      });
    }
    const appended = await appendSteps(sql, { ...write, runId: run.id, answer });
    if (!appended) throw new NothingWritten();
    return appended;
  }
}

export function answerIn(steps: LoggedStep[]): ReplyStep | undefined {
  return steps.filter((step) => step.kind === 'reply').find(isAnswer);
}

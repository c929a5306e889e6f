import { Injectable } from '@nestjs/common';
import { clip, storable } from '#libs/contracts';
import type { ChatModel, ModelReply } from '#libs/models';
import { Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { Db } from '../db.ts';
import { RunSignals } from '../log/run-signals.ts';
import { spendSql } from '../log/step-store.ts';
import type { RunRef } from '../log/step-writer.ts';
import { isAnswer } from '../log/transcript.ts';
import type { Loop } from '../loop/ports.ts';
import { firstWords } from './message-store.ts';

const SYSTEM =
  'Give a title of at most six words for this conversation, in its language. Reply with the title alone.';

/**
 * A conversation is first called by its first words. Where a quick model is set, that names it
 * after the first answer. The ordinary model never does: nobody should pay its price unasked.
 */
@Injectable()
export class Titles {
  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly signals: RunSignals,
    private readonly chores: Chores,
  ) {}

  improve(run: RunRef, { routes, log }: Loop): void {
    const { reply } = log.transcript;
    if (routes.quick.length === 0 || !reply || !isAnswer(reply)) return;
    const request = log.steps.find((step) => step.kind === 'input')?.text ?? '';
    const text = `${clip(request, 1000)}\n\nAnswer:\n${clip(reply.text, 1000)}`;
    this.chores.start('title', async () => {
      const named = await this.ask(run, routes.quick, text);
      const title = firstWords(storable(named.text).replaceAll(/^[\s"“#*]+|[\s"”*.。]+$/g, ''));
      if (!title) return;
      await this.db.conversation.updateMany({
        where: { id: run.conversationId, untitled: true },
        data: { title, untitled: false },
      });
      this.signals.conversationChanged(run.teamId, run.conversationId, run.audience);
    });
  }

  /** One try for each model: the next answer brings another chance. */
  private async ask(run: RunRef, route: ChatModel[], text: string): Promise<ModelReply> {
    const request = { system: SYSTEM, tools: [], messages: [{ role: 'user' as const, text }] };
    const failures = [];
    for (const model of route) {
      try {
        const reply = await model.reply(
          { ...request, cacheKey: 'title' },
          { signal: this.chores.signal },
        );
        const { inputTokens, cachedTokens, outputTokens } = reply.usage;
        await this.postgres.query(
          `WITH run AS (SELECT * FROM agent_loop.runs WHERE id = $1)
           ${spendSql('run', '$2::int', '$3::int', '$4::int', '$5::float8')}`,
          [run.id, inputTokens, cachedTokens, outputTokens, model.costUsd(reply.usage)],
        );
        return reply;
      } catch (error) {
        failures.push(error);
      }
    }
    throw failures[0];
  }
}

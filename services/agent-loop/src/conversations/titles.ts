import { Injectable } from '@nestjs/common';
import { clip, storable } from '#libs/contracts';
import { Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { askAside } from '../budgets/side-request.ts';
import { Db } from '../db.ts';
import { RunSignals } from '../log/run-signals.ts';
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
      const asked = { system: SYSTEM, text, cacheKey: 'title' };
      const named = await askAside(this.postgres, run.id, routes.quick, asked, this.chores.signal);
      const title = firstWords(storable(named.text).replaceAll(/^[\s"“#*]+|[\s"”*.。]+$/g, ''));
      if (!title) return;
      await this.db.conversation.updateMany({
        where: { id: run.conversationId, untitled: true },
        data: { title, untitled: false },
      });
      this.signals.conversationChanged(run.teamId, run.conversationId, run.audience);
    });
  }
}

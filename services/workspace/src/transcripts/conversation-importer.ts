import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { importMessages, MAX_IMPORTED_MESSAGES } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { settingsOf } from '../calendar/queries.ts';
import { SqlWrites } from '../changes/workspace-writes.ts';
import type { ImportJob } from '../imports/import-job.ts';
import type { ImportSource } from '../imports/import-source.ts';
import { type Importer, Importers } from '../imports/importers.ts';
import { type ReadConversation, readPlainConversations } from './plain-conversations.ts';

const MAX_MEGABYTES = 50;
/** Each report rewrites the list of all conversations so far, so there is not one for each. */
const REPORT_EVERY_MS = 250;

/** Each conversation is private until its person shares it. */
@Injectable()
export class ConversationImporter implements Importer {
  readonly format = 'plain conversation files';

  constructor(
    private readonly writes: SqlWrites,
    private readonly bus: Bus,
    importers: Importers,
  ) {
    importers.add(this);
  }

  recognises({ headText }: ImportSource): boolean {
    return /^\s*\{/.test(headText) && /"conversations"\s*:\s*\[/.test(headText);
  }

  async run(source: ImportSource, job: ImportJob): Promise<void> {
    const { actor } = job;
    const { timeZone } = await this.writes.runAs(actor, (tx) => settingsOf(tx, actor));
    const conversations = readPlainConversations(await source.text(MAX_MEGABYTES), {
      timeZone,
      skip: (reason) => job.skip(reason),
    });
    const total = conversations.reduce((sum, { messages }) => sum + messages.length, 0);
    const idOf = conversationIds(job);
    let [done, reportAtMs] = [0, 0];
    for (const conversation of conversations) {
      const conversationId = idOf(conversation);
      const { title, messages } = conversation;
      // An empty conversation takes one call too.
      for (let at = 0; at === 0 || at < messages.length; at += MAX_IMPORTED_MESSAGES) {
        if (performance.now() >= reportAtMs) {
          await job.progress(done, total);
          reportAtMs = performance.now() + REPORT_EVERY_MS;
        }
        const batch = messages.slice(at, at + MAX_IMPORTED_MESSAGES).map((message, index) => ({
          ...message,
          id: job.idFor(conversationId, `${at + index}`),
        }));
        await this.bus.call(importMessages, { conversationId, title, messages: batch }, { actor });
        job.created(conversationId);
        done += batch.length;
      }
    }
  }
}

/** The format gives a conversation no id, so its content names it. Twins in one file stay two. */
function conversationIds(job: ImportJob) {
  const seen = new Map<string, number>();
  return (conversation: ReadConversation) => {
    const content = hash('sha256', JSON.stringify(conversation));
    const copy = seen.get(content) ?? 0;
    seen.set(content, copy + 1);
    return job.idFor('conversation', content, `${copy}`);
  };
}

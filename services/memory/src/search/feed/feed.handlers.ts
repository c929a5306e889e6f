import { Controller } from '@nestjs/common';
import type { z } from 'zod';
import { type ChangeBatch, changesOf, searchNotices } from '#libs/contracts';
import { Consume } from '#libs/runtime';
import { Db } from '../../db.ts';
import { Indexer } from '../indexer.ts';
import { enqueue } from '../queue.ts';
import { Embedder } from '../vectors/embedder.ts';
import { CONSUMER } from './backlog.ts';

const TEXTLESS = new Set(['COLUMN', 'LINK', 'SCHEDULE']);

/** Moves notices from JetStream to the queue, where those about one thing become one job. */
@Controller()
export class FeedHandlers {
  constructor(
    private readonly db: Db,
    private readonly indexer: Indexer,
    private readonly embedder: Embedder,
  ) {}

  @Consume(changesOf('workspace'), CONSUMER)
  async changed({ teamId, changes }: ChangeBatch) {
    const ids = changes.flatMap(({ entityType, entityId }) =>
      TEXTLESS.has(entityType) ? [] : entityId,
    );
    await enqueue(this.db, teamId, 'workspace', ids);
    this.indexer.soon(teamId);
  }

  @Consume(searchNotices, CONSUMER)
  async noticed({ teamId, source, entries }: z.infer<typeof searchNotices.message>) {
    if (source === 'embedding') return this.embedder.review(teamId);
    for (const [whole, group] of Map.groupBy(entries, (entry) => entry.whole)) {
      const ids = group.map(({ id }) => id);
      await enqueue(this.db, teamId, source, ids, { whole });
    }
    this.indexer.soon(teamId);
  }
}

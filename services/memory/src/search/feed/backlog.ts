import { Injectable } from '@nestjs/common';
import { changesOf, countUnpublished, searchNotices, type Topic } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Db } from '../../db.ts';
import { Indexer } from '../indexer.ts';
import { LostNotices } from './lost-notices.ts';

export const CONSUMER = { name: 'search' };
/** A job that has failed for a minute is still tried, but nobody should wait for it. */
const PATIENCE = 6;

@Injectable()
export class Backlog {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly indexer: Indexer,
    private readonly lost: LostNotices,
  ) {}

  /** Looks in the order that a change travels, so that none slips between two looks. */
  async count(teamId: string): Promise<number> {
    const owners = await Promise.all([
      this.bus.call(countUnpublished('workspace'), { teamId }),
      this.bus.call(countUnpublished('agent-loop'), { teamId }),
    ]);
    await this.lost.recover();
    const streams = await Promise.all([
      this.undelivered(changesOf('workspace'), teamId),
      this.undelivered(searchNotices, teamId),
    ]);
    await this.indexer.open(teamId);
    const queued = await this.db.searchJob.count({ where: { teamId, attempts: { lt: PATIENCE } } });
    return [...owners, ...streams].reduce((sum, count) => sum + count, queued);
  }

  /** JetStream does not count by team, so whatever the team has in a stream counts as one. */
  private async undelivered(topic: Topic, teamId: string): Promise<number> {
    const { streams, consumers } = await this.bus.streams.manager();
    const last = await streams.getMessage(topic.stream, {
      last_by_subj: `${topic.subject}.${teamId}`,
    });
    if (!last) return 0;
    // A stream that was made anew has no consumer for a moment.
    const all = await consumers.list(topic.stream).next();
    const own = all.find(({ name }) => name === `memory_${CONSUMER.name}`);
    return last.seq > (own?.ack_floor.stream_seq ?? 0) ? 1 : 0;
  }
}

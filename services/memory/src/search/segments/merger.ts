import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { TeamTurns } from '../team-turns.ts';
import { chooseMerge, mergeSegments, type OldSegment, type Sized } from './merge.ts';
import type { StoredBlock } from './postings.ts';
import { insertSegment } from './segment-rows.ts';
import { Facts, segmentHead } from './segment.ts';

const HOUR_MS = 3_600_000;

/** Keeps a team's segments few, and erases the terms of what was deleted. */
@Injectable()
export class Merger implements OnApplicationBootstrap {
  readonly turns: TeamTurns;

  constructor(
    private readonly postgres: Postgres,
    private readonly chores: Chores,
  ) {
    this.turns = new TeamTurns('merge segments', chores, (teamId) => this.mergeNext(teamId));
  }

  onApplicationBootstrap(): void {
    this.chores.every('erase deleted terms', HOUR_MS, async () => {
      const stale = await this.postgres.query<{ id: string; teamId: string }>(
        `SELECT id, team_id AS "teamId" FROM memory.search_segments
         WHERE cardinality(dead) > 0 AND created_at < now() - interval '1 day'`,
      );
      for (const { id, teamId } of stale) {
        if (!this.chores.signal.aborted) await this.merge(teamId, [id]);
      }
    });
  }

  private async mergeNext(teamId: string): Promise<boolean> {
    const segments = await this.postgres.query<Sized & { id: string }>(
      `SELECT id, count, cardinality(dead) AS "deadCount", size_bytes AS "sizeBytes"
       FROM memory.search_segments WHERE team_id = $1::uuid ORDER BY first`,
      [teamId],
    );
    const ids = chooseMerge(segments).map(({ id }) => id);
    if (ids.length > 0) await this.merge(teamId, ids);
    return ids.length > 0;
  }

  private async merge(teamId: string, ids: string[]): Promise<void> {
    const olds = await this.read(ids);
    const merged = await mergeSegments(olds);
    const dropped = new Set(olds.flatMap((old) => [...old.dead]));
    await this.postgres.$transaction(async (tx) => {
      await tx.$executeRaw`
        SELECT FROM memory.search_teams WHERE team_id = ${teamId}::uuid FOR NO KEY UPDATE`;
      const now = await tx.$queryRaw<{ dead: number[] }[]>`
        SELECT dead FROM memory.search_segments WHERE id = ANY(${ids}::uuid[])`;
      // Another replica was first.
      if (now.length < ids.length) return;
      await tx.$executeRaw`DELETE FROM memory.search_segments WHERE id = ANY(${ids}::uuid[])`;
      const dead = now.flatMap((row) => row.dead.filter((number) => !dropped.has(number)));
      await insertSegment(tx, teamId, merged, dead);
    });
  }

  private async read(ids: string[]): Promise<OldSegment[]> {
    const rows = await this.postgres.query<{
      id: string;
      dead: number[];
      head: string;
      facts: Buffer;
    }>(
      'SELECT id, dead, head, facts FROM memory.search_segments WHERE id = ANY($1::uuid[]) ORDER BY first',
      [ids],
    );
    const blocks = await this.postgres.query<StoredBlock & { id: string }>(
      'SELECT segment_id AS id, terms, postings FROM memory.search_blocks WHERE segment_id = ANY($1::uuid[])',
      [ids],
    );
    const bySegment = Map.groupBy(blocks, ({ id }) => id);
    return rows.map((row) => ({
      places: segmentHead.parse(JSON.parse(row.head)).places,
      facts: Facts.from(row.facts),
      blocks: bySegment.get(row.id) ?? [],
      dead: new Set(row.dead),
    }));
  }
}

import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { searchNotices } from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';

const BATCH_SIZE = 2000;
/** Changes are gathered for this long, so that a busy team costs few messages. */
const PAUSE_MS = 200;

type Row = { teamId: string; id: string; whole: boolean; seqs: string[] };

/** Publishes the changes to conversations at least once. */
@Injectable()
export class ConversationFeed implements OnApplicationBootstrap {
  constructor(
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('conversation feed', PAUSE_MS, () => this.publish());
  }

  async countUnpublished(teamId: string): Promise<number> {
    const [row] = await this.postgres.query<{ count: number }>(
      'SELECT count(*)::int FROM agent_loop.conversation_changes WHERE team_id = $1::uuid',
      [teamId],
    );
    return row?.count ?? 0;
  }

  private async publish(): Promise<void> {
    const rows = await this.postgres.query<Row>(
      `SELECT team_id AS "teamId", conversation_id AS id, bool_or(whole) AS whole, array_agg(seq) AS seqs
       FROM (SELECT * FROM agent_loop.conversation_changes ORDER BY seq LIMIT ${BATCH_SIZE}) oldest
       GROUP BY 1, 2`,
    );
    if (rows.length === 0) return;
    await Promise.all(
      [...Map.groupBy(rows, (row) => row.teamId)].map(([teamId, changed]) => {
        const entries = changed.map(({ id, whole }) => ({ id, whole }));
        const notice = { teamId, source: 'agent-loop', entries } as const;
        return this.bus.streams.publish(searchNotices, teamId, notice);
      }),
    );
    await this.postgres.query(
      'DELETE FROM agent_loop.conversation_changes WHERE seq = ANY($1::bigint[])',
      [rows.flatMap((row) => row.seqs)],
    );
  }
}

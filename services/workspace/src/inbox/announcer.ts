import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { inboxChanged } from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';

const ANNOUNCE_MS = 400;
const KEPT_DAYS = 90;

/** Tells open pages of notifications once their transaction has committed, and drops old ones. */
@Injectable()
export class Announcer implements OnApplicationBootstrap {
  constructor(
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('announce notifications', ANNOUNCE_MS, () => this.announce());
    this.chores.every('notification clean-up', 3_600_000, () =>
      this.postgres.query(
        `DELETE FROM workspace.notifications WHERE created_at < now() - $1 * interval '1 day'`,
        [KEPT_DAYS],
      ),
    );
  }

  private async announce(): Promise<void> {
    const readers = await this.postgres.query<{ key: string }>(
      `WITH told AS (
         UPDATE workspace.notifications SET announced = true WHERE id IN (
           SELECT id FROM workspace.notifications WHERE NOT announced FOR UPDATE SKIP LOCKED)
         RETURNING team_id, user_id)
       SELECT DISTINCT team_id || '.' || user_id AS key FROM told`,
    );
    for (const { key } of readers) this.bus.signal(inboxChanged, key, null);
  }
}

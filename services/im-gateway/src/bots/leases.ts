import { Injectable } from '@nestjs/common';
import { newId, Postgres } from '#libs/storage';

export const LEASE_MS = 10_000;

/** Says which replica holds each bot. Only the database's clock is used. */
@Injectable()
export class Leases {
  readonly holder = newId();

  constructor(private readonly postgres: Postgres) {}

  /** Renews this replica's, and takes those that have lapsed. Gives all that it holds. */
  renew(): Promise<{ id: string; revision: number }[]> {
    return this.postgres.query(
      `UPDATE im_gateway.channels
       SET holder = $1, lease_until = now() + interval '${LEASE_MS} ms',
         state = CASE WHEN holder = $1 THEN state ELSE 'CONNECTING' END
       WHERE id IN (
         SELECT id FROM im_gateway.channels
         WHERE enabled AND (holder = $1 OR holder IS NULL OR lease_until < now())
         ORDER BY id FOR NO KEY UPDATE)
       RETURNING id, revision`,
      [this.holder],
    );
  }

  async release(): Promise<void> {
    await this.postgres.query(
      `UPDATE im_gateway.channels SET holder = NULL, lease_until = now() WHERE holder = $1`,
      [this.holder],
    );
  }
}

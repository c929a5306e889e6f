import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { AppError, type Dispatched, dispatched } from '#libs/contracts';
import { Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { requestOf, requireSameRequest, type ToolCall } from './tool-call.ts';

const RENEW_MS = 1000;
/** An attempt that has not been renewed for this long died with its process. */
const SILENCE_MS = 5000;
const MAX_POLL_MS = 500;
const KEEP_DAYS = 30;
const THIS_CLAIM = 'team_id = $1 AND user_id = $2 AND key = $3';

/** Stands in for the receipts of an owner that keeps none. */
@Injectable()
export class Claims implements OnApplicationBootstrap {
  constructor(
    private readonly postgres: Postgres,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('claim clean-up', 3_600_000, () =>
      this.postgres.query(
        `DELETE FROM tools.claims WHERE alive_at < now() - $1 * interval '1 day'`,
        [KEEP_DAYS],
      ),
    );
  }

  /** Makes the attempt if the key is new. A repeat is given the first attempt's outcome. */
  async once(call: ToolCall, key: string, attempt: () => Promise<Dispatched>): Promise<Dispatched> {
    const claim = [call.actor.teamId, call.actor.userId, key];
    const made = await this.postgres.query(
      `INSERT INTO tools.claims (team_id, user_id, key, request) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING RETURNING key`,
      [...claim, requestOf(call)],
    );
    if (made.length === 0) return this.awaitOutcome(call, claim);

    const renew = () =>
      this.postgres.query(`UPDATE tools.claims SET alive_at = now() WHERE ${THIS_CLAIM}`, claim);
    const renewing = setInterval(() => this.chores.start('claim renewal', renew), RENEW_MS);
    const outcome = await attempt().finally(() => clearInterval(renewing));
    await this.postgres.query(`UPDATE tools.claims SET outcome = $4 WHERE ${THIS_CLAIM}`, [
      ...claim,
      JSON.stringify(outcome),
    ]);
    return outcome;
  }

  private async awaitOutcome(call: ToolCall, claim: string[]): Promise<Dispatched> {
    for (let pauseMs = 50; !this.chores.signal.aborted; pauseMs *= 2) {
      const [first] = await this.postgres.query<{
        request: string;
        outcome: unknown;
        dead: boolean;
      }>(
        `SELECT request, outcome, alive_at < now() - $4 * interval '1 millisecond' AS dead
         FROM tools.claims WHERE ${THIS_CLAIM}`,
        [...claim, SILENCE_MS],
      );
      if (first) requireSameRequest(first, call);
      if (first?.outcome) return dispatched.parse(first.outcome);
      if (!first || first.dead) return { status: 'unknown' };
      await sleep(Math.min(pauseMs, MAX_POLL_MS));
    }
    throw new AppError('UNAVAILABLE', 'The call is still under way. Send it again for its result.');
  }
}

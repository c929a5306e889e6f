import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { actor as actorSchema, reportRun } from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { Db } from '../db.ts';
import type { Run } from '../generated/client.ts';
import { actorOf, questionOf } from './run-access.ts';

const SWEEP_MS = 300;

/** The lease outlasts a call, so that one run's reports never overtake each other. */
const CLAIM = `
  UPDATE agent_loop.runs SET report_at = now() + interval '12 seconds' WHERE id IN (
    SELECT id FROM agent_loop.runs WHERE report_at <= now()
    ORDER BY report_at LIMIT 100 FOR NO KEY UPDATE SKIP LOCKED)
  RETURNING id`;

/** An outbox on the runs themselves: the statement that changes a status sets `report_at`. */
@Injectable()
export class RunReports implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('report runs', SWEEP_MS, async () => {
      const due = await this.postgres.query<{ id: string }>(CLAIM);
      if (due.length === 0) return;
      const runs = await this.db.run.findMany({ where: { id: { in: due.map(({ id }) => id) } } });
      for (const run of runs) this.chores.start('report run', () => this.send(run));
    });
  }

  /** For a conversation whose runs have ended, and are about to be erased with what they owe. */
  async flush(conversationId: string): Promise<void> {
    const runs = await this.db.run.findMany({ where: { conversationId, reportAt: { not: null } } });
    await Promise.all(runs.map((run) => this.send(run)));
  }

  private async send(run: Run): Promise<void> {
    const { id, status, prompt, answer, problem, stepCount } = run;
    const actor = actorOf({ ...run, channel: actorSchema.shape.channel.parse(run.channel) });
    const report = { id, status, prompt, answer, problem, stepCount, question: questionOf(run) };
    await this.bus.call(reportRun, report, { actor });
    await this.postgres.query(
      'UPDATE agent_loop.runs SET report_at = CASE WHEN step_count <> $2 THEN now() END WHERE id = $1',
      [id, stepCount],
    );
  }
}

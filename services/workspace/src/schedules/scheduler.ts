import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type Actor, type Firing, hasCode, inboxChanged, startErrand } from '#libs/contracts';
import { Bus, Chores } from '#libs/runtime';
import { Db } from '../db.ts';
import type { Schedule } from '../generated/client.ts';
import { problemFor } from '../run-reports/problems.ts';
import { clock } from './clock.ts';
import { recordFiring, tellOwner } from './firings.ts';
import { SCHEDULE, type ScheduleRow } from './schedule-kind.ts';
import { nextTimes, timesAfter } from './timing.ts';

const TICK_MS = 500;
const BATCH_SIZE = 100;
const MAX_MISSED_COUNTED = 100;
const HISTORY_DAYS = 90;

/**
 * Every replica runs it. A firing commits with the schedule's next time, under the schedule's lock.
 * Its run is then asked for, by the firing's id, until the agent loop has answered.
 */
@Injectable()
export class Scheduler implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly bus: Bus,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('fire schedules', TICK_MS, async () => {
      while (!this.chores.signal.aborted && (await this.fireOne()));
    });
    // Apart, so that reminders go out while the agent loop is away.
    this.chores.every('start scheduled runs', TICK_MS, () => this.startPending());
    this.chores.every('firing clean-up', 3_600_000, () => {
      const firedAt = { lt: new Date(Date.now() - HISTORY_DAYS * 86_400_000) };
      return this.db.firing.deleteMany({ where: { firedAt, outcome: { not: 'PENDING' } } });
    });
  }

  /** False if nothing was due. */
  private async fireOne(): Promise<boolean> {
    const nowMs = clock.now();
    const now = new Date(nowMs);
    const due = await this.db.schedule.findFirst({
      select: { id: true },
      where: { nextAt: { lte: now } },
      orderBy: { nextAt: 'asc' },
    });
    if (!due) return false;
    await this.db.$transaction(async (tx) => {
      const [schedule] = await tx.$queryRaw<(ScheduleRow & { nextAt: string })[]>`
        SELECT ${SCHEDULE} FROM workspace.schedules i
        WHERE i.id = ${due.id}::uuid AND i.next_at <= ${now} FOR NO KEY UPDATE`;
      if (!schedule) return;
      const { timing, nextAt: dueAt } = schedule;
      const [nextAt = null] = nextTimes(timing, nowMs, 1);
      await tx.schedule.update({ where: due, data: { nextAt } });
      let missed = 0;
      for (const ms of timesAfter(timing, Date.parse(dueAt)).take(MAX_MISSED_COUNTED)) {
        if (ms > nowMs) break;
        missed++;
      }
      await recordFiring(tx, schedule, { dueAt, missed, manual: false });
    });
    return true;
  }

  private async startPending(): Promise<void> {
    const pending = await this.db.firing.findMany({
      where: { outcome: 'PENDING' },
      include: { schedule: true },
      orderBy: { id: 'asc' },
      take: BATCH_SIZE,
    });
    await Promise.all(
      pending.map(async ({ id, schedule }) => {
        const outcome = await this.start(id, schedule);
        await this.db.$transaction(async (tx) => {
          const where = { id, outcome: 'PENDING' };
          const { count } = await tx.firing.updateMany({ where, data: { outcome } });
          if (count === 0 || outcome !== 'FAILED') return;
          const text = await problemFor(tx, schedule.userId, 'destinationGone');
          await tellOwner(tx, schedule, { key: id, kind: 'FAILURE', text });
        });
        this.bus.signal(inboxChanged, `${schedule.teamId}.${schedule.userId}`, null);
      }),
    );
  }

  private async start(id: string, schedule: Schedule): Promise<Firing['outcome']> {
    const { teamId, userId, title, prompt, agentId, conversationId } = schedule;
    if (schedule.deletedAt || !prompt) return 'SKIPPED';
    // The run's worker reads the owner's present role.
    const actor: Actor = { teamId, userId, role: 'VIEWER', channel: 'api' };
    const source = { kind: 'schedule', id: schedule.id, conversationId } as const;
    const text = `[Scheduled: ${title}]\n${prompt}`;
    try {
      const errand = { id, rootCauseId: id, agentId, title, text, source };
      await this.bus.call(startErrand, errand, { actor });
      return 'STARTED';
    } catch (error) {
      if (hasCode(error, 'CONFLICT')) return 'SKIPPED';
      if (hasCode(error, 'NOT_FOUND')) return 'FAILED';
      throw error;
    }
  }
}

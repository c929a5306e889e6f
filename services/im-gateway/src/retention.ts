import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '#libs/runtime';
import { Db } from './db.ts';

const HOUR_MS = 3_600_000;
const UNSENT_DAYS = 7;
/** For this long a repeated delivery is known, and dropped. */
const KEPT_DAYS = 30;

const daysAgo = (days: number) => ({ lt: new Date(Date.now() - days * 24 * HOUR_MS) });

@Injectable()
export class Retention implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('chat clean-up', HOUR_MS, () => this.prune());
  }

  private async prune(): Promise<void> {
    const { arrival, delivery, follow, linkCode } = this.db;
    await delivery.updateMany({
      where: { content: { not: null }, createdAt: daysAgo(UNSENT_DAYS) },
      data: { state: 'FAILED', content: null },
    });
    await delivery.deleteMany({ where: { createdAt: daysAgo(KEPT_DAYS) } });
    await arrival.deleteMany({ where: { event: null, receivedAt: daysAgo(KEPT_DAYS) } });
    await follow.deleteMany({ where: { active: false, createdAt: daysAgo(KEPT_DAYS) } });
    await linkCode.deleteMany({ where: { expiresAt: daysAgo(KEPT_DAYS) } });
  }
}

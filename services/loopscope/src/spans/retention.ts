import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores, InjectSettings } from '#libs/runtime';
import { Db } from '../db.ts';
import type { Settings } from '../settings.ts';

const PRUNE_SIZE = 10_000;

export const daysAgoMs = (days: number) => Date.now() - days * 86_400_000;

@Injectable()
export class Retention implements OnApplicationBootstrap {
  constructor(
    private readonly db: Db,
    private readonly chores: Chores,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    const { ROOKERY_TRACE_DAYS: days, ROOKERY_TEMPO_URL, ROOKERY_TEMPO_DAYS } = this.settings;
    // A summary says who may read a trace, so it stays for as long as Tempo has the spans.
    const listedDays = Math.max(days, ROOKERY_TEMPO_URL ? ROOKERY_TEMPO_DAYS : 0);
    this.chores.every('trace retention', 3_600_000, async () => {
      const receivedAt = { lt: new Date(daysAgoMs(days)) };
      await this.prune((limit) => this.db.spanPack.deleteMany({ where: { receivedAt }, limit }));
      const readMs = { lt: daysAgoMs(listedDays) };
      await this.prune((limit) => this.db.summary.deleteMany({ where: { readMs }, limit }));
    });
  }

  /** In steps, so that no statement runs long after the setting is lowered. */
  private async prune(some: (limit: number) => Promise<{ count: number }>): Promise<void> {
    while (!this.chores.signal.aborted) {
      if ((await some(PRUNE_SIZE)).count < PRUNE_SIZE) return;
    }
  }
}

import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Chores } from '#libs/runtime';
import type { Replay } from '../generated/client.ts';
import { RunLost } from '../worker/held-log.ts';
import { ShuttingDown } from '../worker/holding.ts';
import { ReplayDriver } from './replay-driver.ts';
import { ReplayStore } from './replay-store.ts';

/** Few, so that a rehearsal leaves a provider's rate limit to real runs. */
const MAX_AT_ONCE = 4;

type Held = { controller: AbortController; done: Promise<void> };

/** Claims replays while it has room, and keeps their leases. */
@Injectable()
export class ReplayWorker implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly held = new Map<Replay, Held>();
  private claiming: Promise<void> = Promise.resolve();
  private stopping = false;

  constructor(
    private readonly store: ReplayStore,
    private readonly driver: ReplayDriver,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('renew replays', this.store.leaseMs / 4, () => this.renewLeases());
    this.chores.every('sweep replays', this.store.leaseMs, () => this.fill());
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.claiming;
    const held = [...this.held.values()];
    for (const { controller } of held) controller.abort(new ShuttingDown());
    await Promise.allSettled(held.map(({ done }) => done));
  }

  /** Says that a replay has been queued, or that there is room for one. */
  wake(): void {
    this.chores.start('claim replays', () => this.fill());
  }

  /** Drops those that have been stopped or deleted. */
  async renewLeases(): Promise<void> {
    for (const [replay, { controller }] of this.held) {
      if (!(await this.store.lease(replay, this.store.leaseMs))) controller.abort(new RunLost());
    }
  }

  /** One at a time, so that two never take the same free place. */
  private fill(): Promise<void> {
    const filled = this.claiming.then(() => this.claimWhileRoom());
    this.claiming = filled.catch(() => {});
    return filled;
  }

  private async claimWhileRoom(): Promise<void> {
    while (!this.stopping && this.held.size < MAX_AT_ONCE) {
      const replay = await this.store.claim();
      if (!replay) return;
      const controller = new AbortController();
      const done = this.hold(replay, controller);
      this.held.set(replay, { controller, done });
      this.chores.start('replay', () => done);
    }
  }

  private async hold(replay: Replay, controller: AbortController): Promise<void> {
    try {
      await this.driver.drive(replay, controller);
    } catch (error) {
      if (error instanceof ShuttingDown) await this.store.lease(replay, 0);
      else if (!(error instanceof RunLost)) throw error;
    } finally {
      this.held.delete(replay);
      this.wake();
    }
  }
}

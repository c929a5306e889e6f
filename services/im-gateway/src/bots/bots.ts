import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { AppError } from '#libs/contracts';
import { Bus, Chores, Resources } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { Responder } from '../arrivals/responder.ts';
import { Db } from '../db.ts';
import { Courier } from '../outbox/courier.ts';
import { Followers } from '../runs/followers.ts';
import { botsChanged, Signals, type Work, workWaiting } from '../signals.ts';
import { BotMaker } from './bot-maker.ts';
import type { Bot } from './bot.ts';
import { Lanes } from './lanes.ts';
import { LEASE_MS, Leases } from './leases.ts';

const TICK_MS = 2000;

type Holding = { revision: number; stop: AbortController; expiry?: NodeJS.Timeout; bot?: Bot };
type Left = { channelId: string; queue: Work['queue'] | 'runs'; id: string };

/** Runs the bots whose leases this replica holds, and gives them their work. */
@Injectable()
export class Bots implements OnApplicationBootstrap {
  private readonly held = new Map<string, Holding>();
  private readonly lanes: Lanes;

  constructor(
    private readonly db: Db,
    private readonly postgres: Postgres,
    private readonly leases: Leases,
    private readonly maker: BotMaker,
    private readonly responder: Responder,
    private readonly courier: Courier,
    private readonly followers: Followers,
    private readonly signals: Signals,
    private readonly bus: Bus,
    private readonly chores: Chores,
    private readonly resources: Resources,
  ) {
    this.lanes = new Lanes(chores);
  }

  onApplicationBootstrap(): void {
    const tick = () => this.lanes.wake('leases', () => this.tick());
    this.bus.listen(botsChanged, 'all', tick);
    this.chores.every('leases', TICK_MS, async () => tick());
    this.resources.add({ close: () => this.handOver() });
  }

  private async tick(): Promise<void> {
    if (this.chores.signal.aborted) return;
    const askedAt = Date.now();
    const leased = new Map((await this.leases.renew()).map(({ id, revision }) => [id, revision]));
    for (const [id, { revision, stop }] of this.held) {
      if (leased.get(id) === revision && !stop.signal.aborted) continue;
      stop.abort();
      this.held.delete(id);
    }
    for (const [id, revision] of leased) {
      const holding = this.held.get(id) ?? this.hold(id, revision);
      clearTimeout(holding.expiry);
      // Without the database, the bot must let go before another replica can take it.
      const leftMs = askedAt + LEASE_MS - Date.now();
      holding.expiry = setTimeout(() => holding.stop.abort(), leftMs).unref();
    }
    await this.sweep([...leased.keys()]);
  }

  private hold(id: string, revision: number): Holding {
    const holding: Holding = { revision, stop: new AbortController() };
    this.held.set(id, holding);
    this.chores.start('run a bot', () =>
      this.run(id, holding).catch((error: unknown) => {
        holding.stop.abort();
        throw error;
      }),
    );
    return holding;
  }

  private async run(id: string, holding: Holding): Promise<void> {
    const channel = await this.db.channel.findUnique({ where: { id } });
    if (!channel) return;
    const signal = AbortSignal.any([holding.stop.signal, this.chores.signal]);
    const bot = await this.maker.make(channel, signal).catch((error: unknown) => {
      if (!(error instanceof AppError)) throw error;
      this.maker.report(channel, { state: 'FAILING', lastError: error.message });
    });
    if (!bot || signal.aborted) return;
    holding.bot = bot;
    const stop = this.bus.listen(workWaiting, id, ({ queue, chatId }) =>
      this.wake(id, queue, chatId),
    );
    this.chores.start('take up a bot’s work', () => this.sweep([id]));
    await bot.stayConnected().finally(stop);
  }

  private wake(channelId: string, queue: Work['queue'], chatId: string): void {
    this.lanes.wake(`${queue} of ${chatId}`, async () => {
      const bot = this.held.get(channelId)?.bot;
      if (bot) await (queue === 'arrivals' ? this.responder : this.courier).drain(bot, chatId);
    });
  }

  /** Finds what a dead holder left, what failed, and what a lost signal announced. A new run is left to its starter. */
  private async sweep(channelIds: string[]): Promise<void> {
    if (channelIds.length === 0) return;
    const left = await this.postgres.query<Left>(
      `SELECT channel_id AS "channelId", queue, work.id FROM (
         SELECT 'arrivals' AS queue, chat_id, chat_id AS id FROM im_gateway.arrivals WHERE event IS NOT NULL
         UNION SELECT 'outbox', chat_id, chat_id FROM im_gateway.deliveries
           WHERE content IS NOT NULL AND state = 'QUEUED'
         UNION SELECT 'runs', chat_id, run_id FROM im_gateway.follows
           WHERE active AND created_at < now() - interval '1 s'
       ) work JOIN im_gateway.chats ON chats.id = chat_id WHERE channel_id = ANY($1)`,
      [channelIds],
    );
    for (const { channelId, queue, id } of left) {
      const bot = this.held.get(channelId)?.bot;
      if (queue !== 'runs') this.wake(channelId, queue, id);
      else if (bot) this.followers.resume(bot, id);
    }
  }

  /** At a clean stop, another replica need not wait for the leases to lapse. */
  private async handOver(): Promise<void> {
    if (this.held.size === 0) return;
    await this.leases.release();
    this.signals.botsChanged();
  }
}

import { Injectable } from '@nestjs/common';
import { Outbound } from '#libs/outbound';
import { Chores, Log } from '#libs/runtime';
import type { Incoming } from '../adapters/adapter.ts';
import { Intake } from '../arrivals/intake.ts';
import { adapterFor, ChannelSettings } from '../channels/channel-settings.ts';
import { Db } from '../db.ts';
import type { Channel } from '../generated/client.ts';
import { Signals } from '../signals.ts';
import { Bot, type Status } from './bot.ts';

@Injectable()
export class BotMaker {
  /** Reports are written one after another, so that the latest one stands. */
  private reported: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly settings: ChannelSettings,
    private readonly intake: Intake,
    private readonly signals: Signals,
    private readonly outbound: Outbound,
    private readonly chores: Chores,
    private readonly log: Log,
  ) {}

  async make(channel: Channel, signal: AbortSignal): Promise<Bot> {
    const adapter = await adapterFor(channel.kind);
    const { outbound, log } = this;
    const receive = (events: Incoming[], cursor?: string) =>
      this.intake.store(channel, events, cursor);
    return new Bot({
      channel,
      adapter,
      settings: this.settings.open(adapter, channel),
      secrets: Object.values(this.settings.secretsOf(channel)),
      host: { receive, outbound, log, signal },
      report: (status) => {
        if (!signal.aborted) this.report(channel, status);
      },
    });
  }

  report({ id, teamId, revision }: Channel, status: Status): void {
    const data = { ...status, lastErrorAt: status.lastError ? new Date() : undefined };
    const write = async () => {
      await this.db.channel.updateMany({ where: { id, revision }, data });
      this.signals.changed(teamId);
    };
    const written = this.reported.then(write, write);
    this.reported = written;
    this.chores.start('report how a bot stands', () => written);
  }
}

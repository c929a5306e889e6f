import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { channel, channelsChanged, id, nothing } from '#libs/contracts';
import { Bus } from '#libs/runtime';

/** Tells a bot's holder that a chat has work. The key is the channel's id. A sweep covers a lost one. */
export const workWaiting = channel({
  subject: 'live.chat-work',
  message: z.object({ queue: z.enum(['arrivals', 'outbox']), chatId: id }),
});
export type Work = z.infer<typeof workWaiting.message>;

/** Tells every replica to look at its leases now. The key is `all`. */
export const botsChanged = channel({ subject: 'live.bots', message: nothing });

@Injectable()
export class Signals {
  constructor(private readonly bus: Bus) {}

  wake(channelId: string, queue: Work['queue'], chatId: string): void {
    this.bus.signal(workWaiting, channelId, { queue, chatId });
  }

  /** For open pages. */
  changed(teamId: string): void {
    this.bus.signal(channelsChanged, teamId, null);
  }

  botsChanged(): void {
    this.bus.signal(botsChanged, 'all', null);
  }
}

import { z } from 'zod';
import { PlatformError } from '../adapter.ts';

const refusal = z.object({ errcode: z.number(), errmsg: z.string().optional() });

const KINDS = new Map<number, PlatformError['kind']>([
  // Busy, too frequent, too many at once, over the chat's rate, and not subscribed yet.
  [-1, 'retry'],
  [45_009, 'retry'],
  [45_033, 'retry'],
  [846_607, 'retry'],
  [846_609, 'retry'],
  // The message that it answers has expired or is unknown, or its stream has expired.
  [846_604, 'stale-reply'],
  [846_605, 'stale-reply'],
  [846_608, 'stale-reply'],
  // An unknown chat. A bot may write only to one that has written to it.
  [93_006, 'held'],
]);

/** The SDK rejects with WeCom's own frame when it refuses, and with an Error when it does not answer. */
export function explain(error: unknown): never {
  const frame = refusal.safeParse(error).data;
  if (!frame) throw new PlatformError('retry', 'WeCom did not confirm the message.');
  const reason = frame.errmsg?.replace(/, hint:.*/s, '') ?? '';
  const message = `WeCom answered ${frame.errcode}: ${reason}`;
  throw new PlatformError(KINDS.get(frame.errcode) ?? 'refused', message);
}

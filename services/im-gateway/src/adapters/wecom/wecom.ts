import { z } from 'zod';
import type { Adapter } from '../adapter.ts';
import { anyMediaUpTo } from '../media.ts';
import { WecomConnection, type WecomSettings } from './connection.ts';
import { formatForWecom } from './format.ts';

const MAX_FILE_BYTES = 20 * 2 ** 20;
const DAY_MS = 24 * 60 * 60_000;

export const wecom: Adapter<WecomSettings> = {
  settings: z.object({
    botId: z.string().trim().min(1),
    secret: z.string().trim().min(1),
    baseUrl: z.url({ protocol: /^wss?$/ }).default('wss://openws.work.weixin.qq.com'),
  }),
  secrets: ['secret'],
  abilities: () => ({
    maxButtons: 6,
    maxMediaBytes: anyMediaUpTo(MAX_FILE_BYTES),
    // A chat takes 30 messages a minute, and 1,000 an hour.
    sendEveryMs: 2000,
    streamEveryMs: 2000,
    replyWindow: { sends: 1000, ms: DAY_MS },
  }),
  format: formatForWecom,
  connect: (settings, host) => new WecomConnection(settings, host),
};

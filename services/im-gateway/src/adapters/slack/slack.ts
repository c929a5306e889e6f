import { z } from 'zod';
import type { Adapter } from '../adapter.ts';
import { anyMediaUpTo } from '../media.ts';
import { SlackConnection, type SlackSettings } from './connection.ts';
import { formatForSlack } from './mrkdwn.ts';

/** Slack takes 1 GB, but a file is held in memory while it is sent. */
const MAX_FILE_BYTES = 50 * 2 ** 20;

export const slack: Adapter<SlackSettings> = {
  settings: z.object({
    botToken: z
      .string()
      .trim()
      .regex(/^xoxb-[\w-]+$/, 'A bot token starts with "xoxb-".'),
    appToken: z
      .string()
      .trim()
      .regex(/^xapp-[\w-]+$/, 'An app-level token starts with "xapp-".'),
    baseUrl: z.url({ protocol: /^https?$/ }).default('https://slack.com/api/'),
  }),
  secrets: ['botToken', 'appToken'],
  abilities: () => ({
    maxButtons: 25,
    maxMediaBytes: anyMediaUpTo(MAX_FILE_BYTES),
    sendEveryMs: 1000,
    // A workspace takes about 50 edits a minute.
    streamEveryMs: 1500,
  }),
  commandPrefix: '/rookery ',
  format: formatForSlack,
  connect: (settings, host) => new SlackConnection(settings, host),
};

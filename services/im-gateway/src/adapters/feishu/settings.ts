import { z } from 'zod';

export const feishuSettings = z.object({
  // The SDK takes any other id without a word, and never connects.
  appId: z
    .string()
    .trim()
    .regex(/^cli_[0-9a-f]{16}$/i, 'An App ID is "cli_" and 16 hexadecimal digits.'),
  appSecret: z.string().trim().min(1),
  /** With it, events come by webhook. Feishu signs none without it. */
  encryptKey: z.string().trim().optional(),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .overwrite((url) => url.replace(/\/+$/, ''))
    .default('https://open.feishu.cn'),
});

export type FeishuSettings = z.infer<typeof feishuSettings>;

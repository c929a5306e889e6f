import { z } from 'zod';
import { actor, errorCode } from '#libs/contracts';

export const requestEnvelope = z.object({
  actor: actor.optional(),
  input: z.unknown().optional(),
  key: z.string().optional(),
  traceparent: z.string().optional(),
  /** Since the epoch. Nobody waits for an answer after it, so the work is not started. */
  deadlineMs: z.number(),
});
export type RequestEnvelope = z.infer<typeof requestEnvelope>;

export const replyEnvelope = z.object({
  output: z.unknown().optional(),
  error: z
    .object({ code: errorCode, message: z.string(), retryAfterMs: z.number().optional() })
    .optional(),
});
export type ReplyEnvelope = z.infer<typeof replyEnvelope>;

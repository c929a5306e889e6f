import { z } from 'zod';
import { topic } from '../channel.ts';

export const endedSpan = z.object({
  traceId: z.string(),
  id: z.string(),
  parentId: z.string().nullable(),
  name: z.string(),
  /** Since the epoch, with fractions. */
  startMs: z.number(),
  durationMs: z.number(),
  failed: z.boolean(),
  attributes: z.record(z.string(), z.unknown()),
});
export type EndedSpan = z.infer<typeof endedSpan>;

/** Spans as each service ends them. The key is the service's name. */
export const spansEnded = topic({
  subject: 'spans',
  stream: 'SPANS',
  kind: 'queue',
  maxAgeDays: 3,
  message: z.object({ service: z.string(), spans: z.array(endedSpan) }),
});

/** The attributes that tie a span to the step log. */
export const spanKeys = {
  runId: 'rookery.run.id',
  round: 'rookery.round',
  call: 'rookery.call',
} as const;

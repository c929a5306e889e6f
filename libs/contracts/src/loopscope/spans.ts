import { z } from 'zod';
import { topic } from '../channel.ts';
import { id } from '../fields.ts';
import { operation } from '../operation.ts';

export const endedSpan = z.object({
  traceId: z.hex().length(32),
  id: z.hex().length(16),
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
  message: z.object({
    service: z.string(),
    /** A malformed span is read as null, so that it costs no other. */
    spans: z.array(endedSpan.nullable().catch(null)),
  }),
});

/** The attributes that tie a span to the step log. */
export const spanKeys = {
  runId: 'rookery.run.id',
  round: 'rookery.round',
  call: 'rookery.call',
} as const;

export const span = endedSpan.omit({ traceId: true, startMs: true }).extend({
  service: z.string(),
  /** After the start of the trace's first span. */
  offsetMs: z.number(),
  round: z.int().nullable(),
  call: z.int().nullable(),
});
export type Span = z.infer<typeof span>;

/**
 * A run's first 10,000 spans, in order of start. Empty for a caller who sees the run but not its
 * steps, and NOT_FOUND for one who does not see it.
 */
export const listSpans = operation({
  subject: 'loopscope.span.list',
  input: z.object({ runId: id }),
  output: z.array(span),
});

import { z } from 'zod';
import { topic } from '../channel.ts';
import { id } from '../fields.ts';
import { operation } from '../operation.ts';

export const endedSpan = z.object({
  traceId: z.hex().length(32),
  id: z.hex().length(16),
  parentId: z.hex().length(16).nullable(),
  name: z.string(),
  /** OTLP's number for it: 1 is internal, 2 server and 3 client. */
  spanKind: z.int().default(1),
  /** Since the epoch, with fractions. */
  startMs: z.number().min(0).max(8e12),
  durationMs: z.number().min(0).max(8e12),
  failed: z.boolean(),
  /** Word of a span that is taking long. It is sent again when it ends, if its process lives. */
  open: z.boolean().default(false),
  attributes: z.record(z.string(), z.unknown()),
});
export type EndedSpan = z.infer<typeof endedSpan>;

const spanBatch = z.object({
  service: z.string(),
  /** A malformed span is read as null, so that it costs no other. */
  spans: z.array(endedSpan.nullable().catch(null)),
  /** Runs whose status or readers changed, or that were erased. */
  runIds: z.array(id).default([]),
});
export type SpanBatch = z.infer<typeof spanBatch>;

/** Spans as each service ends them. The key is the service's name. */
export const spansEnded = topic({
  subject: 'spans',
  stream: 'SPANS',
  kind: 'queue',
  maxAgeDays: 3,
  message: spanBatch,
});

export const spanKeys = {
  teamId: 'rookery.team.id',
  /** These three tie a span to the step log. */
  runId: 'rookery.run.id',
  round: 'rookery.round',
  call: 'rookery.call',
  /** `RUN:ROUND.CALL`: the tool call that led to a run, where that is not the span's parent. */
  startedBy: 'rookery.started_by',
  /** What a span waits for: `queue`, `person`, `retry` or `takeover`. */
  wait: 'rookery.wait',
  worker: 'rookery.worker',
  /** Marks work that follows a run's end, and is no part of its time. */
  afterwards: 'rookery.afterwards',
} as const;

/** OpenTelemetry's GenAI names. They are not stable, and its package lacks the latest. */
export const genAi = {
  operation: 'gen_ai.operation.name',
  agentName: 'gen_ai.agent.name',
  conversationId: 'gen_ai.conversation.id',
  model: 'gen_ai.request.model',
  tool: 'gen_ai.tool.name',
  inputTokens: 'gen_ai.usage.input_tokens',
  cachedTokens: 'gen_ai.usage.cache_read.input_tokens',
  outputTokens: 'gen_ai.usage.output_tokens',
  /** In US dollars. Not in the conventions, which have no name for it. */
  cost: 'gen_ai.usage.cost',
} as const;

export const span = endedSpan.omit({ traceId: true, startMs: true, spanKind: true }).extend({
  service: z.string(),
  kind: z.enum(['AGENT', 'MODEL', 'TOOL', 'WAIT', 'OPERATION']),
  /** After the start of the trace's first span. */
  offsetMs: z.number(),
  runId: z.string().nullable(),
  round: z.int().nullable(),
  call: z.int().nullable(),
});
export type Span = z.infer<typeof span>;

/**
 * The first 10,000 spans of a run and of the runs that it started, in order of start. Empty for a
 * caller who sees the run but not its steps, and NOT_FOUND for one who does not see it.
 */
export const listSpans = operation({
  subject: 'loopscope.span.list',
  input: z.object({ runId: id }),
  output: z.array(span),
});

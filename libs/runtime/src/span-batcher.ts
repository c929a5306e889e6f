import { SpanStatusCode } from '@opentelemetry/api';
import { hrTimeToMilliseconds } from '@opentelemetry/core';
import type { ReadableSpan, Span, SpanProcessor } from '@opentelemetry/sdk-trace';
import { type EndedSpan, spanKeys } from '#libs/contracts';
import type { Metrics } from './metrics.ts';

/** Each batch costs a publish and a commit, whatever its size. */
const FLUSH_MS = 500;
const ANNOUNCE_AFTER_MS = 400;
const BATCH_SIZE = 512;
const MAX_QUEUED = 20_000;

export type SendBatch = (batch: { spans: EndedSpan[]; runIds: string[] }) => Promise<void>;

export function preciseNow(): number {
  return performance.timeOrigin + performance.now();
}

/**
 * Sends spans off the request path. Unlike the SDK's batcher, it also announces a span that is
 * taking long, so that it shows while it runs, and is not lost with a worker that dies.
 */
export class SpanBatcher implements SpanProcessor {
  readonly #send: SendBatch;
  readonly #metrics: Metrics;
  readonly #open = new Map<string | undefined, ReadableSpan>();
  readonly #unannounced = new Set<ReadableSpan>();
  readonly #runIds = new Set<string>();
  readonly #queued: EndedSpan[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending = Promise.resolve();

  constructor(send: SendBatch, metrics: Metrics) {
    this.#send = send;
    this.#metrics = metrics;
  }

  noteRun(runId: string): void {
    this.#runIds.add(runId);
    this.#schedule();
  }

  onStart(span: Span): void {
    const inherited = this.#open.get(span.parentSpanContext?.spanId)?.attributes[spanKeys.runId];
    if (inherited && !span.attributes[spanKeys.runId]) span.setAttribute(spanKeys.runId, inherited);
    this.#open.set(span.spanContext().spanId, span);
    this.#unannounced.add(span);
    this.#schedule();
  }

  onEnd(span: ReadableSpan): void {
    this.#open.delete(span.spanContext().spanId);
    this.#unannounced.delete(span);
    if (this.#queued.length < MAX_QUEUED) this.#queued.push(toEndedSpan(span));
    else this.#metrics.spansDropped(1);
    this.#schedule();
  }

  /** Never rejects: a batch that cannot be sent is dropped, and counted. */
  forceFlush(): Promise<void> {
    this.#sending = this.#sending.then(() => this.#flush());
    return this.#sending;
  }

  shutdown(): Promise<void> {
    clearTimeout(this.#timer);
    return this.forceFlush();
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.#unannounced.size > 0) this.#schedule();
      void this.forceFlush();
    }, FLUSH_MS).unref();
  }

  async #flush(): Promise<void> {
    const startedBy = preciseNow() - ANNOUNCE_AFTER_MS;
    for (const span of this.#unannounced) {
      if (hrTimeToMilliseconds(span.startTime) > startedBy) break;
      this.#unannounced.delete(span);
      this.#queued.push(toEndedSpan(span));
    }
    const all = this.#queued.splice(0);
    const runIds = [...this.#runIds];
    this.#runIds.clear();
    while (all.length + runIds.length > 0) {
      const batch = { spans: all.splice(0, BATCH_SIZE), runIds: runIds.splice(0, BATCH_SIZE) };
      this.#metrics.spansEnded(batch.spans);
      await this.#send(batch).catch(() => this.#metrics.spansDropped(batch.spans.length));
    }
  }
}

function toEndedSpan(span: ReadableSpan): EndedSpan {
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    id: spanId,
    parentId: span.parentSpanContext?.spanId ?? null,
    name: span.name,
    // OTLP counts from "unspecified", which the API's numbers leave out.
    spanKind: span.kind + 1,
    startMs: hrTimeToMilliseconds(span.startTime),
    durationMs: span.ended ? hrTimeToMilliseconds(span.duration) : 0,
    failed: span.status.code === SpanStatusCode.ERROR,
    open: !span.ended,
    attributes: span.attributes,
  };
}

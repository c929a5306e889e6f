import {
  type Context,
  context,
  ROOT_CONTEXT,
  type Span,
  type SpanOptions,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { ExportResultCode, hrTimeToMilliseconds, parseTraceParent } from '@opentelemetry/core';
import { BatchSpanProcessor, type ReadableSpan, TracerProvider } from '@opentelemetry/sdk-trace';
import type { EndedSpan } from '#libs/contracts';

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

/** The active span in W3C form, or undefined outside a trace. */
export function currentTraceparent(): string | undefined {
  const active = trace.getActiveSpan()?.spanContext();
  return active && `00-${active.traceId}-${active.spanId}-01`;
}

/** Runs work under the given remote span, or outside any trace. */
export function withTraceparent<T>(traceparent: string | undefined, work: () => T): T {
  const parent = traceparent ? parseTraceParent(traceparent) : null;
  const inside: Context = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
  return context.with(inside, work);
}

/** One for each service, so that services which share a process keep their own names. */
export class Tracing {
  readonly #provider: TracerProvider;
  readonly #tracer: Tracer;

  /** `send` runs off the request path. Spans that it cannot take are dropped. */
  constructor(send: (spans: EndedSpan[]) => Promise<void>) {
    const processor = new BatchSpanProcessor({
      scheduledDelayMillis: 100,
      maxQueueSize: 20_000,
      exporter: {
        export: (spans, done) =>
          void send(spans.map(toEndedSpan)).then(
            () => done({ code: ExportResultCode.SUCCESS }),
            () => done({ code: ExportResultCode.FAILED }),
          ),
        shutdown: async () => {},
      },
    });
    this.#provider = new TracerProvider({
      spanProcessors: [processor],
      spanLimits: { attributeValueLengthLimit: 256 },
    });
    this.#tracer = this.#provider.getTracer('rookery');
  }

  /** Runs work in a span: a child of the active one, or else the root of a new trace. */
  span<T>(name: string, options: SpanOptions, work: (span: Span) => Promise<T>): Promise<T> {
    // The SDK's own start time is whole milliseconds, too coarse to order a Round's spans.
    const timed = { ...options, startTime: preciseNow() };
    return this.#tracer.startActiveSpan(name, timed, async (span) => {
      try {
        return await work(span);
      } catch (error) {
        markFailed(span);
        throw error;
      } finally {
        span.end(preciseNow());
      }
    });
  }

  /** Sends what is left. Like any other batch, a last one that cannot be sent is dropped. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#provider.shutdown()]);
  }
}

export function markFailed(span: Span): void {
  span.setStatus({ code: SpanStatusCode.ERROR });
}

function preciseNow(): number {
  return performance.timeOrigin + performance.now();
}

function toEndedSpan(span: ReadableSpan): EndedSpan {
  const { traceId, spanId } = span.spanContext();
  return {
    traceId,
    id: spanId,
    parentId: span.parentSpanContext?.spanId ?? null,
    name: span.name,
    startMs: hrTimeToMilliseconds(span.startTime),
    durationMs: hrTimeToMilliseconds(span.duration),
    failed: span.status.code === SpanStatusCode.ERROR,
    attributes: span.attributes,
  };
}

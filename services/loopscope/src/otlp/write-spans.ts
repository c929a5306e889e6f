import type { ServiceSpan } from '../spans/packing.ts';
import { encode } from './protobuf.ts';

const STATUS_ERROR = 2;

export function writeSpans(spans: ServiceSpan[]): Promise<Uint8Array> {
  const resourceSpans = [...Map.groupBy(spans, ({ service }) => service)].map(([service, own]) => ({
    resource: { attributes: toKeyValues({ 'service.name': service }) },
    scopeSpans: [{ spans: own.map(toOtlp) }],
  }));
  return encode('Request', { resourceSpans });
}

function toOtlp(span: ServiceSpan) {
  return {
    traceId: Buffer.from(span.traceId, 'hex'),
    spanId: Buffer.from(span.id, 'hex'),
    parentSpanId: Buffer.from(span.parentId ?? '', 'hex'),
    name: span.name.toWellFormed(),
    kind: span.spanKind,
    startTimeUnixNano: toNanos(span.startMs),
    endTimeUnixNano: toNanos(span.startMs + span.durationMs),
    attributes: toKeyValues(span.attributes),
    status: { code: span.failed ? STATUS_ERROR : 0 },
  };
}

const toNanos = (ms: number) => `${Math.round(ms * 1000)}000`;

function toKeyValues(attributes: object): object[] {
  return Object.entries(attributes).map(([key, value]) => ({
    key: key.toWellFormed(),
    value: toAnyValue(value),
  }));
}

function toAnyValue(value: unknown): object {
  if (typeof value === 'string') return { stringValue: value.toWellFormed() };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { intValue: value } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toAnyValue) } };
  return value && typeof value === 'object' ? { kvlistValue: { values: toKeyValues(value) } } : {};
}

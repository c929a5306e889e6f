import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import { AppError, clip, endedSpan } from '#libs/contracts';
import { label } from '../spans/attributes.ts';
import type { ServiceSpan } from '../spans/packing.ts';

const MAX_SPANS = 50_000;
const SPANS_AT_ONCE = 1000;
const MAX_ATTRIBUTES = 128;
const MAX_VALUE_LENGTH = 8192;
/** For all of a span's attributes together. */
const MAX_TOTAL_LENGTH = 65_536;
const MAX_DEPTH = 16;
const CUT = '… [cut]';

const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();
const keyValues = list(z.object({ key: z.string().nullish(), value: z.unknown().optional() }));
type KeyValues = z.infer<typeof keyValues>;

/** One level at a time, so that depth can be limited. */
const anyValue = z.object({
  stringValue: z.string().nullish(),
  boolValue: z.boolean().nullish(),
  intValue: z.union([z.string(), z.number()]).nullish(),
  doubleValue: z.unknown().optional(),
  bytesValue: z.string().nullish(),
  arrayValue: z.object({ values: list(z.unknown()) }).nullish(),
  kvlistValue: z.object({ values: keyValues }).nullish(),
});

const otlpSpan = z.object({
  traceId: z.string(),
  spanId: z.string(),
  parentSpanId: z.string().nullish(),
  name: z.string().nullish(),
  kind: z.int().min(0).max(5).catch(1),
  startTimeUnixNano: z.coerce.number().positive(),
  endTimeUnixNano: z.coerce.number().catch(0),
  attributes: keyValues,
  events: list(z.object({ name: z.string().nullish(), attributes: keyValues })),
  status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
});

const request = z.object({
  resourceSpans: list(
    z.object({
      resource: z.object({ attributes: keyValues }).nullish(),
      scopeSpans: list(z.object({ spans: list(z.unknown()) })),
    }),
  ),
});

/** OTLP's JSON has ids in hex. Protobuf's own JSON form, which Tempo answers in, has them in base64. */
export type IdEncoding = 'hex' | 'base64';

/** Reads OTLP traces. A malformed span is counted and left out, and an oversized one is cut down. */
export async function readSpans(
  json: unknown,
  ids: IdEncoding,
): Promise<{ spans: ServiceSpan[]; rejected: number }> {
  const sent = (request.parse(json).resourceSpans ?? []).flatMap(({ resource, scopeSpans }) => {
    const name = toAttributes(resource?.attributes ?? [])['service.name'];
    const service = typeof name === 'string' && name ? label(name) : 'unknown_service';
    return (scopeSpans ?? [])
      .flatMap(({ spans }) => spans ?? [])
      .map((span) => ({ service, span }));
  });
  if (sent.length > MAX_SPANS) {
    throw new AppError('TOO_LARGE', `At most ${MAX_SPANS} spans can be read at once.`);
  }
  const spans: ServiceSpan[] = [];
  for (const [at, { service, span }] of sent.entries()) {
    const read = toSpan(span, service, ids);
    if (read) spans.push(read);
    if ((at + 1) % SPANS_AT_ONCE === 0) await breathe();
  }
  return { spans, rejected: sent.length - spans.length };
}

function toSpan(sent: unknown, service: string, ids: IdEncoding): ServiceSpan | undefined {
  const { data: span } = otlpSpan.safeParse(sent);
  if (!span) return undefined;
  const { status, startTimeUnixNano: startNs } = span;
  const { data } = endedSpan.safeParse({
    traceId: toHex(span.traceId, ids),
    id: toHex(span.spanId, ids),
    parentId: toHex(span.parentSpanId ?? '', ids),
    name: label(span.name ?? ''),
    spanKind: span.kind,
    startMs: startNs / 1e6,
    durationMs: Math.max(span.endTimeUnixNano - startNs, 0) / 1e6,
    failed: status?.code === 2 || status?.code === 'STATUS_CODE_ERROR',
    attributes: {},
  });
  if (!data) return undefined;
  const attributes = toAttributes([
    ...(status?.message ? [{ key: 'error.message', value: { stringValue: status.message } }] : []),
    ...(span.attributes ?? []),
    ...(span.events?.findLast(({ name }) => name === 'exception')?.attributes ?? []),
  ]);
  return { ...data, service, attributes };
}

/** Null for an id that is empty or all zeros, which both mean none. */
function toHex(id: string, encoding: IdEncoding): string | null {
  const hex = encoding === 'hex' ? id.toLowerCase() : Buffer.from(id, 'base64').toString('hex');
  return /^0*$/.test(hex) ? null : hex;
}

/** Short values are always kept, so that a long prompt cannot crowd out the token counts. */
function toAttributes(pairs: NonNullable<KeyValues>): Record<string, unknown> {
  let room = MAX_TOTAL_LENGTH;
  const entries = pairs.slice(0, MAX_ATTRIBUTES).map(({ key, value: sent }) => {
    const value = toValue(sent, 0);
    const text = typeof value === 'object' ? JSON.stringify(value) : value;
    if (typeof text !== 'string') return [label(key ?? ''), value] as const;
    const length = Math.max(Math.min(room, MAX_VALUE_LENGTH), 200);
    room -= Math.min(text.length, length);
    return [label(key ?? ''), text.length > length ? clip(text, length) + CUT : value] as const;
  });
  return Object.fromEntries(entries);
}

function toValue(sent: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) return CUT;
  const { data } = anyValue.safeParse(sent);
  if (!data) return null;
  const { arrayValue, kvlistValue } = data;
  if (arrayValue) return (arrayValue.values ?? []).map((each) => toValue(each, depth + 1));
  if (kvlistValue) {
    return Object.fromEntries(
      (kvlistValue.values ?? []).map(({ key, value }) => [key ?? '', toValue(value, depth + 1)]),
    );
  }
  const amount = data.intValue ?? data.doubleValue;
  if (typeof amount !== 'string' && typeof amount !== 'number') {
    return data.stringValue ?? data.boolValue ?? data.bytesValue ?? null;
  }
  // A number that JSON would round or lose stays as it was written.
  return Math.abs(Number(amount)) <= Number.MAX_SAFE_INTEGER ? Number(amount) : String(amount);
}

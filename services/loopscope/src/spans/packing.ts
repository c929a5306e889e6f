import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { EndedSpan } from '#libs/contracts';

export type ServiceSpan = EndedSpan & { service: string };
export type StoredSpan = Omit<ServiceSpan, 'traceId' | 'spanKind'>;

/** A parent in the same batch is given by its place. Times are microseconds, and a span that is open has no duration. */
type Row = [
  id: string,
  parent: string | number | null,
  name: string,
  offsetUs: number,
  durationUs: number | null,
  failed: number,
  attributes: Record<string, unknown>,
];
type Batch = [service: string, startMs: number, rows: Row[]];

/** What most batches say, so that none has to. Stored rows cannot be read with any other. */
const dictionary = Buffer.from(
  [
    '"mutation sendMessage" "gateway" "agent-loop.message.send" "workspace.run.prepare"',
    '"tools.tool.list" "tools.tool.dispatch" "workspace.card.create" "memory"',
    '"wait queue" {"rookery.wait":"queue","rookery.run.id":"',
    '"invoke_agent assistant" {"gen_ai.operation.name":"invoke_agent","gen_ai.agent.id":"',
    '","gen_ai.conversation.id":" ","rookery.team.id":" ","rookery.worker":"',
    '"execute_tool {"gen_ai.operation.name":"execute_tool","gen_ai.tool.name":"',
    '","gen_ai.tool.call.id":"call_","rookery.round":1,"rookery.call":0,"rookery.run.id":"',
    '"chat {"gen_ai.operation.name":"chat","gen_ai.provider.name":"openai-compatible"',
    ',"gen_ai.request.model":" ","gen_ai.response.finish_reasons":["stop"]',
    ',"gen_ai.usage.input_tokens":,"gen_ai.usage.cache_read.input_tokens":',
    ',"gen_ai.usage.output_tokens":,"gen_ai.usage.cost":0.00',
  ].join(''),
);

/** To the microsecond. */
export const roundMs = (ms: number) => Math.round(ms * 1000) / 1000;

/** For spans of one trace and service. They repeat their names and attributes, so they deflate well. */
export function pack(spans: ServiceSpan[]): { packed: Buffer; sizeBytes: number } {
  const startMs = Math.floor(spans[0]?.startMs ?? 0);
  const places = new Map<string | null, number>(spans.map(({ id }, place) => [id, place]));
  const rows = spans.map((span): Row => [
    span.id,
    places.get(span.parentId) ?? span.parentId,
    span.name,
    Math.round((span.startMs - startMs) * 1000),
    span.open ? null : Math.round(span.durationMs * 1000),
    Number(span.failed),
    span.attributes,
  ]);
  const json = JSON.stringify([spans[0]?.service ?? '', startMs, rows] satisfies Batch);
  return { packed: deflateRawSync(json, { dictionary }), sizeBytes: json.length };
}

// Spans are checked on their way in, and only this file writes batches.
const parseBatch: (json: string) => Batch = JSON.parse;

export function unpack(packed: Uint8Array): StoredSpan[] {
  const [service, startMs, rows] = parseBatch(inflateRawSync(packed, { dictionary }).toString());
  return rows.map(([id, parent, name, offsetUs, durationUs, failed, attributes]) => ({
    service,
    id,
    parentId: typeof parent === 'number' ? (rows[parent]?.[0] ?? null) : parent,
    name,
    startMs: startMs + offsetUs / 1000,
    durationMs: (durationUs ?? 0) / 1000,
    failed: failed === 1,
    open: durationUs === null,
    attributes,
  }));
}

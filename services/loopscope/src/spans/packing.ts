import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { type EndedSpan, endedSpan } from '#libs/contracts';

export type StoredSpan = Omit<EndedSpan, 'traceId'> & { service: string };

const { id, parentId, name, startMs, durationMs, failed, attributes } = endedSpan.shape;
const batch = z.tuple([
  z.string(),
  z.array(z.tuple([id, parentId, name, startMs, durationMs, failed, attributes])),
]);

/** To the microsecond. */
export const roundMs = (ms: number) => Number(ms.toFixed(3));

/** Spans of one run repeat their names and attributes, so together they deflate well. */
export function pack(service: string, spans: EndedSpan[]): Buffer {
  const rows = spans.map((span): z.infer<typeof batch>[1][number] => [
    span.id,
    span.parentId,
    span.name,
    roundMs(span.startMs),
    roundMs(span.durationMs),
    span.failed,
    span.attributes,
  ]);
  return deflateRawSync(JSON.stringify([service, rows]));
}

export function unpack(packed: Uint8Array): StoredSpan[] {
  const [service, rows] = batch.parse(JSON.parse(inflateRawSync(packed).toString()));
  return rows.map((row) => ({
    service,
    id: row[0],
    parentId: row[1],
    name: row[2],
    startMs: row[3],
    durationMs: row[4],
    failed: row[5],
    attributes: row[6],
  }));
}

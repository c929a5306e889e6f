import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Postgres } from '#libs/storage';
import { pack, type ServiceSpan, type StoredSpan, unpack } from './packing.ts';

const MAX_TRACE_BYTES = 16 * 2 ** 20;

const STORE = `
  INSERT INTO loopscope.span_packs (trace_id, hash, size_bytes, packed)
  SELECT * FROM unnest($1::uuid[], $2::bigint[], $3::int[], $4::bytea[])
  ON CONFLICT DO NOTHING`;

const READ = `
  SELECT replace(trace_id::text, '-', '') AS "traceId", packed, total_bytes > $2::int AS cut
  FROM (
    SELECT trace_id, packed, size_bytes,
      sum(size_bytes) OVER (PARTITION BY trace_id ORDER BY received_at, hash) AS total_bytes
    FROM loopscope.span_packs WHERE trace_id = ANY($1::uuid[])) pack
  WHERE total_bytes - size_bytes <= $2::int`;

/** `cut` says that it has more than is worth holding in memory, so its latest spans may be missing. */
export type StoredTrace = { spans: StoredSpan[]; cut: boolean };

@Injectable()
export class SpanStore {
  constructor(private readonly postgres: Postgres) {}

  async store(spans: ServiceSpan[]): Promise<void> {
    if (spans.length === 0) return;
    const batches = Map.groupBy(spans, ({ traceId, service }) => traceId + service);
    const rows = [...batches.values()].map((batch) => ({
      traceId: batch[0]?.traceId,
      ...pack(batch),
    }));
    await this.postgres.query(STORE, [
      rows.map(({ traceId }) => traceId),
      rows.map(({ packed }) => hash('sha1', packed, 'buffer').readBigInt64BE()),
      rows.map(({ sizeBytes }) => sizeBytes),
      rows.map(({ packed }) => packed),
    ]);
  }

  /** Gives the function that looks up each of these traces. */
  async read(traceIds: string[]): Promise<(traceId: string) => StoredTrace> {
    const rows = await this.postgres.query<{ traceId: string; packed: Buffer; cut: boolean }>(
      READ,
      [traceIds, MAX_TRACE_BYTES],
    );
    const byTrace = Map.groupBy(rows, ({ traceId }) => traceId);
    return (traceId) => {
      const packs = byTrace.get(traceId) ?? [];
      const spans = inOrder(packs.flatMap(({ packed }) => unpack(packed)));
      return { spans, cut: packs.some(({ cut }) => cut) };
    };
  }
}

/** Each span once, in order of start. Its end replaces the word that it was open, whichever came first. */
export function inOrder(spans: StoredSpan[]): StoredSpan[] {
  const byId = new Map<string, StoredSpan>();
  for (const span of spans) if (byId.get(span.id)?.open !== false) byId.set(span.id, span);
  return [...byId.values()].toSorted(
    (a, b) => a.startMs - b.startMs || b.durationMs - a.durationMs || (a.id < b.id ? -1 : 1),
  );
}

import { Injectable } from '@nestjs/common';
import { Postgres } from '#libs/storage';
import type { StoredBlock } from './postings.ts';
import { Facts, type Place, segmentHead } from './segment.ts';

const MB = 2 ** 20;

/** A segment as queries use it. A dead passage's place is the one after the last. */
export type Segment = {
  id: string;
  places: Place[];
  firstTerms: string[];
  facts: Facts;
  deadCount: number;
  /** The living passages of each place, and the sum of their lengths. */
  counts: Float64Array;
  lengths: Float64Array;
};
export type Listed = { id: string; deadCount: number };
export type BlockRef = { segment: Segment; number: number };

/** A merge replaced a segment during a query, which must start again. */
export class SegmentGone extends Error {}

async function makeCaches() {
  const { LRUCache } = await import('lru-cache');
  return {
    segments: new LRUCache<string, Segment>({
      maxSize: 128 * MB,
      sizeCalculation: ({ facts, places, firstTerms }) =>
        facts.bytes.length + 300 * places.length + 40 * firstTerms.length,
    }),
    blocks: new LRUCache<string, StoredBlock>({
      maxSize: 32 * MB,
      sizeCalculation: ({ terms, postings }) => 200 + 2 * terms.length + postings.length,
    }),
  };
}

/** Segments and blocks never change, apart from deaths, so copies of them are never stale. */
@Injectable()
export class SegmentReader {
  private caches: ReturnType<typeof makeCaches> | undefined;

  constructor(private readonly postgres: Postgres) {}

  async open(listed: Listed[]): Promise<Segment[]> {
    const { segments } = await (this.caches ??= makeCaches());
    const held = new Map(listed.map(({ id }) => [id, segments.get(id)]));
    const stale = listed.filter(({ id, deadCount }) => (held.get(id)?.deadCount ?? -1) < deadCount);
    if (stale.length > 0) {
      const rows = await this.postgres.query<{
        id: string;
        dead: number[];
        head: string | null;
        facts: Buffer | null;
      }>(
        `SELECT id, dead, CASE WHEN NOT known THEN head END AS head, CASE WHEN NOT known THEN facts END AS facts
         FROM unnest($1::uuid[], $2::boolean[]) AS wanted(id, known) JOIN memory.search_segments USING (id)`,
        [stale.map(({ id }) => id), stale.map(({ id }) => held.get(id) !== undefined)],
      );
      if (rows.length < stale.length) throw new SegmentGone();
      for (const { id, dead, head, facts } of rows) {
        const base =
          head && facts
            ? { id, ...segmentHead.parse(JSON.parse(head)), facts: Facts.from(facts) }
            : held.get(id);
        if (base) held.set(id, withDead(base, dead));
        segments.set(id, held.get(id));
      }
    }
    return [...held.values()].filter((segment) => segment !== undefined);
  }

  /** Gives a way to get each of the blocks. */
  async read(refs: BlockRef[]): Promise<(ref: BlockRef) => StoredBlock> {
    const { blocks } = await (this.caches ??= makeCaches());
    const keyOf = ({ segment, number }: BlockRef) => `${segment.id} ${number}`;
    const held = new Map(refs.map((ref) => [keyOf(ref), blocks.get(keyOf(ref))]));
    const missing = [...held].flatMap(([key, block]) => (block ? [] : [key.split(' ')]));
    if (missing.length > 0) {
      // LATERAL keeps each a look-up by key, whatever the planner knows of the table.
      const rows = await this.postgres.query<StoredBlock & { key: string }>(
        `SELECT id || ' ' || at AS key, terms, postings FROM unnest($1::uuid[], $2::int[]) AS wanted(id, at),
         LATERAL (SELECT * FROM memory.search_blocks WHERE segment_id = id AND number = at LIMIT 1) block`,
        [missing.map(([id]) => id), missing.map(([, number]) => number)],
      );
      for (const row of rows) {
        held.set(row.key, row);
        blocks.set(row.key, row);
      }
    }
    return (ref) => {
      const block = held.get(keyOf(ref));
      if (!block) throw new SegmentGone();
      return block;
    };
  }
}

function withDead(
  base: Omit<Segment, 'deadCount' | 'counts' | 'lengths'>,
  dead: number[],
): Segment {
  const { facts, places } = base;
  const dying = Int32Array.from(dead).toSorted();
  const counts = new Float64Array(places.length + 1);
  const lengths = new Float64Array(places.length + 1);
  for (let ordinal = 0, next = 0; ordinal < facts.count; ordinal++) {
    if (next < dying.length && facts.numbers[ordinal] === dying[next]) {
      facts.places[ordinal] = places.length;
      next++;
    }
    const place = facts.places[ordinal] ?? 0;
    counts[place] = (counts[place] ?? 0) + 1;
    lengths[place] = (lengths[place] ?? 0) + (facts.lengths[ordinal] ?? 0);
  }
  return { ...base, deadCount: dead.length, counts, lengths };
}

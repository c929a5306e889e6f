import { Pacer } from './pacer.ts';
import { BlockWriter, eachList, type StoredBlock, Unpacker } from './postings.ts';
import { Facts, type NewSegment, PlaceList } from './segment.ts';

const MAX_MERGED_BYTES = 16 * 2 ** 20;
const MIN_MERGED = 6;
/** A merge at least triples what any passage is in, so each is rewritten only a few times. */
const GROWTH = 3;
const MAX_DEAD_SHARE = 0.3;

export type Sized = { count: number; deadCount: number; sizeBytes: number };
export type OldSegment = NewSegment & { dead: Set<number> };

/** The neighbouring segments to merge next, if any. They are given oldest first. */
export function chooseMerge<Segment extends Sized>(segments: Segment[]): Segment[] {
  for (let from = 0; from + MIN_MERGED <= segments.length; from++) {
    let [to, total, largest] = [from, 0, 0];
    for (const [index, { sizeBytes }] of segments.slice(from).entries()) {
      total += sizeBytes;
      largest = Math.max(largest, sizeBytes);
      if (total > MAX_MERGED_BYTES) break;
      if (total >= GROWTH * largest) to = from + index + 1;
    }
    if (to - from >= MIN_MERGED) return segments.slice(from, to);
  }
  return segments.filter((each) => each.deadCount > MAX_DEAD_SHARE * each.count).slice(0, 1);
}

/** One segment with the passages that are still alive in these. */
export async function mergeSegments(olds: OldSegment[]): Promise<NewSegment> {
  const facts = new Facts(olds.reduce((sum, old) => sum + old.facts.count - old.dead.size, 0));
  const [places, pacer] = [new PlaceList(), new Pacer()];
  const lists = new Map<string, { list: Uint8Array; ordinals: Int32Array }[]>();
  const unpacker = new Unpacker(Math.max(0, ...olds.map((old) => old.facts.count)));
  let next = 0;
  for (const old of olds) {
    const ordinals = old.facts.numbers.map((number, from) => {
      const place = old.places[old.facts.places[from] ?? 0];
      if (!place || old.dead.has(number)) return -1;
      facts.copy(next, old.facts, from);
      facts.places[next] = places.indexOf(place);
      return next++;
    });
    for (const block of old.blocks) {
      eachList(block, Boolean, (term, list) => {
        const parts = lists.get(term);
        if (parts) parts.push({ list, ordinals });
        else lists.set(term, [{ list, ordinals }]);
      });
      if (pacer.isDue) await pacer.pause();
    }
  }
  return { places: places.places, facts, blocks: await joinLists(lists, unpacker, pacer) };
}

async function joinLists(
  lists: Map<string, { list: Uint8Array; ordinals: Int32Array }[]>,
  unpacker: Unpacker,
  pacer: Pacer,
): Promise<StoredBlock[]> {
  const writer = new BlockWriter();
  for (const term of [...lists.keys()].toSorted()) {
    for (const { list, ordinals } of lists.get(term) ?? []) {
      const size = unpacker.unpack(list);
      for (let at = 0; at < size; at++) {
        const ordinal = ordinals[unpacker.ordinals[at] ?? 0] ?? -1;
        if (ordinal >= 0) writer.addPosting(ordinal, unpacker.counts[at] ?? 1);
      }
    }
    writer.endTerm(term);
    if (pacer.isDue) await pacer.pause();
  }
  return writer.finish();
}

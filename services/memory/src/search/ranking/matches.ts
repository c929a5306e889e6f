import { eachList, Unpacker } from '../segments/postings.ts';
import type { BlockRef, SegmentReader } from '../segments/segment-reader.ts';
import { SPEAKER_MARK } from '../segments/segment.ts';
import { type Clause, isKin } from '../text/query.ts';
import type { Corpus, View } from './filter.ts';

/** What a longer or related word counts for, beside the word itself. */
const KIN_COUNT = 0.5;
/** Bounds the work for a short prefix in a large segment. */
const MAX_PREFIX_BLOCKS = 12;

/** The passages of one view that hold a word, and how often. */
export type List = { ordinals: Int32Array; counts: Float32Array };
/** `lists` has one for each view. `weight` includes the word's rarity. */
export type Match = { weight: number; minor: boolean; namesSpeaker: boolean; lists: List[] };
/** `spoken` lists the passages whose speaker the query names. */
export type Matches = { words: Match[]; spoken: List[] };

export async function findMatches(
  reader: SegmentReader,
  { views, count, sinceMinute }: Corpus,
  clauses: Clause[],
): Promise<Matches> {
  const kin = clauses.map(({ term }) => SPEAKER_MARK + term);
  const speakers = { term: SPEAKER_MARK, weight: 0, prefixes: [], kin, minor: false };
  const plans = [speakers, ...clauses].map((clause) => ({
    clause,
    refs: views.map((view) => blocksFor(view, clause)),
  }));
  const blockAt = await reader.read(plans.flatMap((plan) => plan.refs.flat()));
  const tally = new Tally(Math.max(...views.map((view) => view.facts.count)), sinceMinute);
  const heard = new Set<string>();
  const [spoken, ...words] = plans.map(({ clause, refs }) => {
    const isWanted = (term: string) => term === clause.term || isKin(clause, term);
    const lists = views.map((view, index) => {
      for (const ref of refs[index] ?? []) {
        eachList(blockAt(ref), isWanted, (term, list) => {
          if (tally.add(view, list, term === clause.term ? 1 : KIN_COUNT)) heard.add(term);
        });
      }
      return tally.drain();
    });
    const holders = tally.drainHolders();
    const rarity = Math.log(1 + (count - holders + 0.5) / (holders + 0.5));
    const namesSpeaker = heard.has(SPEAKER_MARK + clause.term);
    return { weight: clause.weight * rarity, minor: clause.minor, namesSpeaker, lists };
  });
  return { words, spoken: spoken?.lists ?? [] };
}

function blocksFor(segment: View, { term, kin, prefixes }: Clause): BlockRef[] {
  const { firstTerms } = segment;
  const numbers = new Set([term, ...kin].map((each) => blockOf(firstTerms, each)));
  for (const prefix of prefixes) {
    const first = blockOf(firstTerms, prefix);
    const last = Math.min(blockOf(firstTerms, `${prefix}\uFFFF`), first + MAX_PREFIX_BLOCKS);
    for (let number = first; number <= last; number++) numbers.add(number);
  }
  numbers.delete(-1);
  return Array.from(numbers, (number) => ({ segment, number }));
}

/** The last block that starts at or before a term, or -1. */
function blockOf(firstTerms: string[], term: string): number {
  let [low, high] = [0, firstTerms.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((firstTerms[middle] ?? '') <= term) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Adds up posting lists, leaving out what the filter refuses. */
class Tally {
  private readonly sums: Float32Array;
  private readonly touched: Int32Array;
  private readonly unpacker: Unpacker;
  private size = 0;
  private holders = 0;

  constructor(
    capacity: number,
    private readonly sinceMinute: number,
  ) {
    this.sums = new Float32Array(capacity);
    this.touched = new Int32Array(capacity);
    this.unpacker = new Unpacker(capacity);
  }

  /** Says whether the filter admitted any. */
  add(
    { facts: { places, minutes }, usualLengths }: View,
    list: Uint8Array,
    share: number,
  ): boolean {
    const { sums, touched, sinceMinute } = this;
    const { ordinals, counts } = this.unpacker;
    const length = this.unpacker.unpack(list);
    const isDated = sinceMinute > -Infinity;
    let { size } = this;
    let isAdmitted = false;
    for (let at = 0; at < length; at++) {
      const ordinal = ordinals[at] ?? 0;
      if (usualLengths[places[ordinal] ?? 0] === 0) continue;
      if (isDated && (minutes[ordinal] ?? 0) < sinceMinute) continue;
      const sum = sums[ordinal] ?? 0;
      if (sum === 0) touched[size++] = ordinal;
      sums[ordinal] = sum + share * (counts[at] ?? 0);
      isAdmitted = true;
    }
    this.size = size;
    return isAdmitted;
  }

  drain(): List {
    const { sums, size } = this;
    const ordinals = this.touched.slice(0, size);
    const counts = new Float32Array(size);
    let holders = 0;
    for (let at = 0; at < size; at++) {
      const ordinal = ordinals[at] ?? 0;
      const sum = sums[ordinal] ?? 0;
      counts[at] = sum;
      holders += sum < 1 ? sum : 1;
      sums[ordinal] = 0;
    }
    this.holders += holders;
    this.size = 0;
    return { ordinals, counts };
  }

  /** How many passages held the word, in the lists drained since the last call. */
  drainHolders(): number {
    const { holders } = this;
    this.holders = 0;
    return holders;
  }
}

import { TRAIT } from '../segments/segment.ts';
import type { View } from './filter.ts';
import type { Matches } from './matches.ts';
import type { Scored, Spot } from './seeds.ts';
import { type Circumstances, kindOf, lengthNorm, saturated, substanceOf } from './signals.ts';

/** A seed's surroundings are its stretch of this many positions, and the stretch on each side. */
const STRETCH = 16;
const STRETCH_BITS = Math.log2(STRETCH) | 0;
const SIEVE_SIZE = 2 ** 16;
/** A longer silence ends a sitting. */
const PAUSE_MINUTES = 180;
const SITTING = { share: 0.6, saturation: 1.5 };
/** What a passage takes of its neighbours' words, by distance. Two back is often the same speaker. */
const SHARES = [
  [-2, 0.3],
  [-1, 0.15],
  [1, 0.12],
  [2, 0.15],
] as const;
/** An answer takes more of the question before it. */
const ANSWER_SHARE = 0.6;
/** Where someone takes part, their name in a message is mostly a greeting. */
const ADDRESS_SHARE = 0.1;

type Neighbour = Spot & {
  thread: number;
  position: number;
  minute: number;
  norm: number;
  isHit: boolean;
  isNamed: boolean;
  /** Of each word of the query, or null if it has none. */
  counts: Float32Array | null;
};

/** Scores the seeds and what surrounds them again, each with its neighbours and its sitting. */
export function scoreInContext(
  views: View[],
  matches: Matches,
  circumstances: Circumstances,
  seeds: Scored[],
): Scored[] {
  const plain = matches.words.map((word) => word.weight);
  const addressed = matches.words.map(
    ({ weight, namesSpeaker }) => weight * (namesSpeaker ? ADDRESS_SHARE : 1),
  );
  return sittingsOf(gather(views, matches, seeds)).flatMap((sitting) => {
    const weights = sitting.some(({ isNamed }) => isNamed) ? addressed : plain;
    const shared = sittingScore(sitting, weights);
    return sitting.flatMap(({ view, ordinal, isHit, isNamed }, at) => {
      if (!isHit && !isNamed) return [];
      const words = shared + nearScore(sitting, at, weights);
      const score = circumstances.weigh(words, view, ordinal, isNamed) * substanceOf(view, ordinal);
      return { view, ordinal, score };
    });
  });
}

const stretchKey = (thread: number, stretch: number) => (Math.imul(thread, 31) + stretch) | 0;

function gather(views: View[], matches: Matches, seeds: Scored[]): Neighbour[] {
  const wanted = new Set<number>();
  // Most passages are ruled out by one look here, which is far quicker than the set.
  const sieve = new Uint8Array(SIEVE_SIZE);
  for (const { view, ordinal } of seeds) {
    const stretch = (view.facts.positions[ordinal] ?? 0) >> STRETCH_BITS;
    for (const step of [-1, 0, 1]) {
      const key = stretchKey(view.facts.threads[ordinal] ?? 0, stretch + step);
      wanted.add(key);
      sieve[key & (SIEVE_SIZE - 1)] = 1;
    }
  }
  const slots = new Int32Array(Math.max(...views.map((view) => view.facts.count)));
  return views.flatMap((view, index) => {
    const found = sift(view, sieve, wanted);
    for (const [at, { ordinal }] of found.entries()) slots[ordinal] = at + 1;
    if (found.length > 0) addCounts(found, slots, matches, index);
    for (const { ordinal } of found) slots[ordinal] = 0;
    return found;
  });
}

function sift(view: View, sieve: Uint8Array, wanted: Set<number>): Neighbour[] {
  const { count, threads, positions, places } = view.facts;
  const found: Neighbour[] = [];
  for (let ordinal = 0; ordinal < count; ordinal++) {
    const key = stretchKey(threads[ordinal] ?? 0, (positions[ordinal] ?? 0) >> STRETCH_BITS);
    if (sieve[key & (SIEVE_SIZE - 1)] === 0 || !wanted.has(key)) continue;
    if (view.usualLengths[places[ordinal] ?? 0]) found.push(neighbourAt(view, ordinal));
  }
  return found;
}

function neighbourAt(view: View, ordinal: number): Neighbour {
  const { threads, positions, minutes, lengths, places } = view.facts;
  return {
    view,
    ordinal,
    thread: threads[ordinal] ?? 0,
    position: positions[ordinal] ?? 0,
    minute: minutes[ordinal] ?? 0,
    norm: lengthNorm(lengths[ordinal] ?? 0, view.usualLengths[places[ordinal] ?? 0] ?? 1),
    isHit: false,
    isNamed: false,
    counts: null,
  };
}

/** `slots` holds, by ordinal, one more than the passage's index in `found`. */
function addCounts(
  found: Neighbour[],
  slots: Int32Array,
  { words, spoken }: Matches,
  view: number,
) {
  for (const [word, { lists, minor }] of words.entries()) {
    const { ordinals = new Int32Array(), counts = new Float32Array() } = lists[view] ?? {};
    for (let at = 0; at < ordinals.length; at++) {
      const slot = slots[ordinals[at] ?? 0];
      const neighbour = slot ? found[slot - 1] : undefined;
      if (!neighbour) continue;
      neighbour.counts ??= new Float32Array(words.length);
      neighbour.counts[word] = counts[at] ?? 0;
      neighbour.isHit ||= !minor;
    }
  }
  for (const ordinal of spoken[view]?.ordinals ?? []) {
    const slot = slots[ordinal];
    const neighbour = slot ? found[slot - 1] : undefined;
    if (neighbour) neighbour.isNamed = true;
  }
}

function sittingsOf(all: Neighbour[]): Neighbour[][] {
  const sittings: Neighbour[][] = [];
  let previous: Neighbour | undefined;
  for (const each of all.toSorted((a, b) => a.thread - b.thread || a.position - b.position)) {
    const goesOn =
      previous?.thread === each.thread &&
      each.position - previous.position <= STRETCH &&
      (Math.abs(each.minute - previous.minute) <= PAUSE_MINUTES ||
        kindOf(each.view, each.ordinal) !== 'MESSAGE');
    if (goesOn) sittings.at(-1)?.push(each);
    else sittings.push([each]);
    previous = each;
  }
  return sittings;
}

function sittingScore(sitting: Neighbour[], weights: number[]): number {
  return weights.reduce((score, weight, word) => {
    const count = sitting.reduce((sum, { counts }) => sum + (counts?.[word] ?? 0), 0);
    return score + (SITTING.share * weight * count) / (count + SITTING.saturation);
  }, 0);
}

function nearScore(sitting: Neighbour[], at: number, weights: number[]): number {
  const totals = weights.map(() => 0);
  for (const [distance, share] of [[0, 1], ...SHARES]) {
    const other = sitting[at + distance];
    if (!other?.counts) continue;
    const asks = distance === -1 && (other.view.facts.traits[other.ordinal] ?? 0) & TRAIT.asks;
    const factor = (asks ? ANSWER_SHARE : share) / other.norm;
    other.counts.forEach((count, word) => (totals[word] = (totals[word] ?? 0) + factor * count));
  }
  return weights.reduce((score, weight, word) => score + weight * saturated(totals[word] ?? 0), 0);
}

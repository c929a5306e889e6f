import type { View } from './filter.ts';
import type { List, Match, Matches } from './matches.ts';
import { type Circumstances, kindOf, lengthNorm, saturated } from './signals.ts';

const IS_HIT = 1;
const IS_NAMED = 2;

export type Spot = { view: View; ordinal: number };
export type Scored = Spot & { score: number };

/** The best passages by their own words. Among equals, the newer comes first. */
export function findSeeds(
  views: View[],
  matches: Matches,
  circumstances: Circumstances,
  wanted: number,
): Scored[] {
  const capacity = Math.max(...views.map((view) => view.facts.count));
  const [scores, marks] = [new Float32Array(capacity), new Uint8Array(capacity)];
  const shortlist = new Shortlist(circumstances, wanted);
  for (const [index, view] of [...views.entries()].toReversed()) {
    scores.fill(0, 0, view.facts.count);
    marks.fill(0, 0, view.facts.count);
    for (const word of matches.words) addWord(view, word, word.lists[index], { scores, marks });
    markNamed(matches.spoken[index], marks);
    shortlist.takeFrom(view, { scores, marks });
  }
  return bestOf(shortlist.seeds, wanted);
}

/** By ordinal, for one view. */
type Tallies = { scores: Float32Array; marks: Uint8Array };

function addWord(view: View, word: Match, list: List | undefined, { scores, marks }: Tallies) {
  if (!list) return;
  const { weight, minor } = word;
  const { ordinals, counts } = list;
  const { usualLengths } = view;
  const { lengths, places } = view.facts;
  for (let at = 0; at < ordinals.length; at++) {
    const ordinal = ordinals[at] ?? 0;
    const norm = lengthNorm(lengths[ordinal] ?? 0, usualLengths[places[ordinal] ?? 0] ?? 1);
    scores[ordinal] = (scores[ordinal] ?? 0) + weight * saturated((counts[at] ?? 0) / norm);
    if (!minor) marks[ordinal] = IS_HIT;
  }
}

function markNamed(list: List | undefined, marks: Uint8Array): void {
  list?.ordinals.forEach((ordinal) => (marks[ordinal] = IS_NAMED));
}

class Shortlist {
  seeds: Scored[] = [];
  /** What a passage must beat. */
  private floor = 0;

  constructor(
    private readonly circumstances: Circumstances,
    private readonly wanted: number,
  ) {}

  takeFrom(view: View, { scores, marks }: Tallies): void {
    const { circumstances, wanted } = this;
    let hopeless = this.hopelessByMark();
    for (let ordinal = view.facts.count - 1; ordinal >= 0; ordinal--) {
      const mark = marks[ordinal] ?? 0;
      const words = scores[ordinal] ?? 0;
      if (words <= (hopeless[mark] ?? 0)) continue;
      const score = circumstances.weigh(words, view, ordinal, mark === IS_NAMED);
      if (score <= this.floor || this.seeds.push({ view, ordinal, score }) < 3 * wanted) continue;
      this.seeds = bestOf(this.seeds, wanted);
      this.floor = this.seeds[wanted - 1]?.score ?? 0;
      hopeless = this.hopelessByMark();
    }
  }

  private hopelessByMark(): Float64Array {
    const upTo = (isNamed: boolean) => this.circumstances.hopelessUpTo(this.floor, isNamed);
    return Float64Array.of(Infinity, upTo(false), upTo(true));
  }
}

/** One passage of each item or message, so that a long file cannot crowd out the rest. */
export function bestOf<Each extends Scored>(all: Each[], wanted: number): Each[] {
  const seen = new Set<string>();
  const best: Each[] = [];
  for (const each of all.toSorted((a, b) => b.score - a.score)) {
    const { view, ordinal } = each;
    const position = kindOf(view, ordinal) === 'MESSAGE' ? view.facts.positions[ordinal] : '';
    const key = `${view.facts.threads[ordinal]} ${position}`;
    if (!seen.has(key) && best.push(each) === wanted) break;
    seen.add(key);
  }
  return best;
}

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
  let seeds: Scored[] = [];
  let floor = 0;
  for (const [index, view] of [...views.entries()].toReversed()) {
    const { count } = view.facts;
    scores.fill(0, 0, count);
    marks.fill(0, 0, count);
    for (const word of matches.words) addWord(view, word, word.lists[index], { scores, marks });
    for (const ordinal of matches.spoken[index]?.ordinals ?? []) marks[ordinal] = IS_NAMED;
    for (let ordinal = count - 1; ordinal >= 0; ordinal--) {
      const mark = marks[ordinal];
      if (!mark) continue;
      const score = circumstances.weigh(scores[ordinal] ?? 0, view, ordinal, mark === IS_NAMED);
      if (score <= floor || seeds.push({ view, ordinal, score }) < 3 * wanted) continue;
      seeds = bestOf(seeds, wanted);
      floor = seeds[wanted - 1]?.score ?? 0;
    }
  }
  return bestOf(seeds, wanted);
}

function addWord(
  view: View,
  { weight, minor }: Match,
  list: List | undefined,
  { scores, marks }: { scores: Float32Array; marks: Uint8Array },
): void {
  if (!list) return;
  const { ordinals, counts } = list;
  for (let at = 0; at < ordinals.length; at++) {
    const ordinal = ordinals[at] ?? 0;
    const count = (counts[at] ?? 0) / lengthNorm(view, ordinal);
    scores[ordinal] = (scores[ordinal] ?? 0) + weight * saturated(count);
    if (!minor) marks[ordinal] = IS_HIT;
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

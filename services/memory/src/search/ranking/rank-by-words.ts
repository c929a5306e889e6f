import type { SegmentReader } from '../segments/segment-reader.ts';
import type { Query } from '../text/query.ts';
import { scoreInContext } from './context.ts';
import type { Corpus } from './filter.ts';
import { findMatches } from './matches.ts';
import { bestOf, findSeeds } from './seeds.ts';
import { Circumstances } from './signals.ts';

/** A passage, by its number. */
export type Ranked = { number: number; score: number };

/** BM25 picks the seeds from the whole corpus, and their context decides the order. */
export async function rankByWords(
  reader: SegmentReader,
  corpus: Corpus,
  { clauses, period }: Query,
  wanted: number,
): Promise<Ranked[]> {
  if (clauses.length === 0) return [];
  const matches = await findMatches(reader, corpus, clauses);
  const circumstances = new Circumstances(period);
  const seeds = findSeeds(corpus.views, matches, circumstances, wanted);
  const scored = scoreInContext(corpus.views, matches, circumstances, seeds)
    .map((each) => ({ ...each, number: each.view.facts.numbers[each.ordinal] ?? 0 }))
    .toSorted((a, b) => b.number - a.number);
  return bestOf(scored, wanted).map(({ number, score }) => ({ number, score }));
}

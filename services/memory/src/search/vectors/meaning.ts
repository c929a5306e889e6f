import { Injectable } from '@nestjs/common';
import { Log } from '#libs/runtime';
import type { Filter } from '../ranking/filter.ts';
import type { Ranked } from '../ranking/rank-by-words.ts';
import { Embedder } from './embedder.ts';
import { TeamModels } from './team-model.ts';
import { VectorStore } from './vector-store.ts';

/** After this, a search goes on with words alone. */
const QUERY_TIMEOUT_MS = 2000;
const NEAREST_COUNT = 40;
/** Reciprocal rank fusion's k. A small one lets the first of either list stay near the top. */
const RANK_OFFSET = 10;

@Injectable()
export class Meaning {
  constructor(
    private readonly models: TeamModels,
    private readonly store: VectorStore,
    private readonly embedder: Embedder,
    private readonly log: Log,
  ) {}

  /** The nearest passages among those embedded so far. None if the model fails. */
  async nearest(teamId: string, space: string, query: string, filter: Filter): Promise<number[]> {
    try {
      const model = await this.models.open(teamId);
      if (model?.space !== space) {
        await this.embedder.review(teamId);
        return [];
      }
      const [vector = []] = await this.models.embed(model, [query], QUERY_TIMEOUT_MS);
      return await this.store.nearest(model, vector, filter, NEAREST_COUNT);
    } catch (err) {
      this.log.warn({ err, teamId }, 'searched by words alone');
      return [];
    }
  }
}

/** By rank, since the two kinds of score have no common scale. Words win a tie. */
export function fuse(byWords: Ranked[], byMeaning: number[]): Ranked[] {
  if (byMeaning.length === 0) return byWords;
  const scores = new Map<number, number>();
  for (const list of [byWords.map(({ number }) => number), byMeaning]) {
    for (const [rank, number] of list.entries()) {
      scores.set(number, (scores.get(number) ?? 0) + 1 / (RANK_OFFSET + rank));
    }
  }
  return Array.from(scores, ([number, score]) => ({ number, score })).toSorted(
    (a, b) => b.score - a.score,
  );
}

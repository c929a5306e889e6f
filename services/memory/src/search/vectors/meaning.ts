import { Injectable } from '@nestjs/common';
import { Log } from '#libs/runtime';
import type { Filter } from '../ranking/filter.ts';
import type { Ranked } from '../ranking/rank-by-words.ts';
import { Embedder } from './embedder.ts';
import { chanceLevel, relatedness, UNRELATED_TEXTS } from './relatedness.ts';
import { type TeamModel, TeamModels } from './team-model.ts';
import { VectorStore } from './vector-store.ts';

/** After this, words alone count. A run gives all of its recall two seconds. */
const TIMEOUT_MS = { search: 2000, recall: 1000 };
const NEAREST_COUNT = 40;
/** Reciprocal rank fusion's k. A small one lets the first of either list stay near the top. */
const RANK_OFFSET = 10;

export type Sought = { teamId: string; space: string; query: string; filter: Filter };

/**
 * Finds passages among those embedded so far, the nearest first. None if the model fails or the
 * budget is spent.
 */
@Injectable()
export class Meaning {
  private readonly unrelatedByTeam = new Map<string, { space: string; vectors: number[][] }>();

  constructor(
    private readonly models: TeamModels,
    private readonly store: VectorStore,
    private readonly embedder: Embedder,
    private readonly log: Log,
  ) {}

  /** However far they are, since a person can pass over a poor hit. */
  nearest(sought: Sought): Promise<Ranked[]> {
    return this.withModel(sought, async (model) => {
      const [vector = []] = await this.models.embed(model, [sought.query], TIMEOUT_MS.search);
      return this.store.nearest(model, vector, sought.filter, NEAREST_COUNT);
    });
  }

  /** Only those that are clearly nearer than chance. */
  related(sought: Sought): Promise<Ranked[]> {
    const { teamId, space, query, filter } = sought;
    return this.withModel(sought, async (model) => {
      const kept = this.unrelatedByTeam.get(teamId);
      const known = kept?.space === space ? kept.vectors : null;
      const texts = known ? [query] : [query, ...UNRELATED_TEXTS];
      const [vector = [], ...fresh] = await this.models.embed(model, texts, TIMEOUT_MS.recall);
      if (!known) this.unrelatedByTeam.set(teamId, { space, vectors: fresh });
      const chance = chanceLevel(vector, known ?? fresh);
      return (await this.store.nearest(model, vector, filter, NEAREST_COUNT))
        .map(({ number, score }) => ({ number, score: relatedness(score, chance) }))
        .filter(({ score }) => score > 0);
    });
  }

  private async withModel(
    { teamId, space }: Sought,
    find: (model: TeamModel) => Promise<Ranked[]>,
  ): Promise<Ranked[]> {
    try {
      if (await this.models.isSpent(teamId)) return [];
      const model = await this.models.open(teamId);
      if (model?.space === space) return await find(model);
      await this.embedder.review(teamId);
    } catch (err) {
      this.log.warn({ err, teamId }, 'searched by words alone');
    }
    return [];
  }
}

/** By rank, since the two kinds of score have no common scale. Words win a tie. */
export function fuseByRank(byWords: Ranked[], byMeaning: Ranked[]): Ranked[] {
  if (byMeaning.length === 0) return byWords;
  return sum([byWords, byMeaning], (_, rank) => 1 / (RANK_OFFSET + rank));
}

/** By each one's share of its list's best score, so that a weak match still shows as weak. */
export function fuseByStrength(byWords: Ranked[], byMeaning: Ranked[]): Ranked[] {
  return sum([byWords, byMeaning], (share) => share);
}

function sum(lists: Ranked[][], worth: (share: number, rank: number) => number): Ranked[] {
  const scores = new Map<number, number>();
  for (const list of lists) {
    for (const [rank, { number, score }] of list.entries()) {
      const share = score / (list[0]?.score ?? score);
      scores.set(number, (scores.get(number) ?? 0) + worth(share, rank));
    }
  }
  return Array.from(scores, ([number, score]) => ({ number, score })).toSorted(
    (a, b) => b.score - a.score,
  );
}

import { Injectable } from '@nestjs/common';
import { type Actor, groupOf, type Input, type search, type SearchHit } from '#libs/contracts';
import { Postgres } from '#libs/storage';
import { type Checked, Hits, toHit } from './hits.ts';
import { INDEX_FORMAT, Indexer } from './indexer.ts';
import { audienceOf, corpusOf, type Filter } from './ranking/filter.ts';
import { rankByWords, type Ranked } from './ranking/rank-by-words.ts';
import { type Listed, SegmentGone, SegmentReader } from './segments/segment-reader.ts';
import { parseQuery, type Query } from './text/query.ts';
import { fuseByRank, fuseByStrength, Meaning } from './vectors/meaning.ts';

/** Ranked beyond those asked for, since context reorders them and owners may refuse some. */
const SPARE_CANDIDATES = 70;
const MAX_RESTARTS = 3;

export type Asked = Input<typeof search> & { first: number };

const FOR_SEARCH = { byMeaning: 'nearest', fuse: fuseByRank } as const;
const FOR_RECALL = { byMeaning: 'related', fuse: fuseByStrength } as const;
type Purpose = typeof FOR_SEARCH | typeof FOR_RECALL;

@Injectable()
export class SearchEngine {
  constructor(
    private readonly postgres: Postgres,
    private readonly reader: SegmentReader,
    private readonly hits: Hits,
    private readonly indexer: Indexer,
    private readonly meaning: Meaning,
  ) {}

  async search(actor: Actor, asked: Asked): Promise<SearchHit[]> {
    const query = parseQuery(asked.query);
    return (await this.find(actor, asked, query, FOR_SEARCH)).map((checked) =>
      toHit(checked, query),
    );
  }

  /** For recall: ids, without what is only the least far in meaning. The best has a score of 1. */
  async rank(actor: Actor, asked: Asked): Promise<{ id: string; score: number }[]> {
    const found = await this.find(actor, asked, parseQuery(asked.query), FOR_RECALL);
    return found.map(({ id, score }) => ({ id, score: score / (found[0]?.score ?? score) }));
  }

  private async find(
    actor: Actor,
    asked: Asked,
    query: Query,
    purpose: Purpose,
  ): Promise<Checked[]> {
    if (query.clauses.length === 0 || asked.first === 0) return [];
    for (let restarts = 0; ; restarts++) {
      try {
        return await this.hits.check(
          actor,
          await this.candidates(actor, asked, query, purpose),
          asked.first,
        );
      } catch (error) {
        if (!(error instanceof SegmentGone) || restarts === MAX_RESTARTS) throw error;
      }
    }
  }

  private async candidates(
    actor: Actor,
    asked: Asked,
    query: Query,
    purpose: Purpose,
  ): Promise<Ranked[]> {
    const [index] = await this.postgres.query<{ segments: Listed[]; space: string | null }>(
      `SELECT ARRAY(SELECT json_build_object('id', id, 'deadCount', cardinality(dead))
         FROM memory.search_segments WHERE team_id = $1::uuid ORDER BY first) AS segments,
         CASE WHEN embedding_problem IS NULL THEN space END AS space
       FROM memory.search_teams WHERE team_id = $1::uuid AND format = ${INDEX_FORMAT}`,
      [actor.teamId],
    );
    if (!index) {
      await this.indexer.open(actor.teamId);
      return [];
    }
    const filter = filterOf(actor, asked);
    const corpus = corpusOf(await this.reader.open(index.segments), filter);
    if (corpus.count === 0) return [];
    const { space } = index;
    const sought = space && { teamId: actor.teamId, space, query: asked.query, filter };
    const [byMeaning, byWords] = await Promise.all([
      sought ? this.meaning[purpose.byMeaning](sought) : [],
      rankByWords(this.reader, corpus, query, asked.first + SPARE_CANDIDATES),
    ]);
    return purpose.fuse(byWords, byMeaning);
  }
}

function filterOf(actor: Actor, { kinds, withinId, since }: Asked): Filter {
  return {
    audience: audienceOf(actor),
    group: groupOf(actor),
    kinds: kinds?.length ? kinds : null,
    withinId: withinId ?? null,
    since: since ? new Date(since) : null,
  };
}

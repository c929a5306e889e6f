import { Injectable } from '@nestjs/common';
import {
  type Actor,
  checkMessages,
  clip,
  getItems,
  type SearchHit,
  type SearchKind,
} from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import type { SourceName } from './queue.ts';
import type { Ranked } from './ranking/rank-by-words.ts';
import { Sources } from './sources.ts';
import { excerptOf } from './text/excerpt.ts';
import type { Query } from './text/query.ts';

const MEMORY_TITLE_LENGTH = 80;
/** Each passage can need two ids checked, and an owner takes 500. */
const MAX_CHECKED = 250;

type Row = {
  number: number;
  source: SourceName;
  kind: SearchKind;
  /** The message, or the item or piece of one whose text it is. */
  partId: string;
  /** The item, or the message's conversation. */
  itemId: string;
  speaker: string | null;
  at: Date;
  text: string;
};

/** A passage that its owner has just shown to the whole audience. */
export type Checked = Row & { id: string; title: string; score: number };

/** Turns ranked passages into hits. The owners have the last word on each. */
@Injectable()
export class Hits {
  constructor(
    private readonly postgres: Postgres,
    private readonly bus: Bus,
    private readonly sources: Sources,
  ) {}

  /** One batch is enough, unless the index lags behind many deletions. */
  async check(actor: Actor, ranked: Ranked[], first: number): Promise<Checked[]> {
    const found = new Map<string, Checked>();
    let size = Math.min(first + 10, MAX_CHECKED);
    for (
      let from = 0;
      from < ranked.length && found.size < first;
      from += size, size = MAX_CHECKED
    ) {
      const scores = new Map(
        ranked.slice(from, from + size).map((each) => [each.number, each.score]),
      );
      const rows = await this.read(actor.teamId, [...scores.keys()]);
      const titles = await this.titlesShown(actor, rows);
      for (const row of rows) {
        const id = row.kind === 'MESSAGE' ? row.partId : row.itemId;
        const title = titles.get(id);
        if (title === undefined || !titles.has(row.partId) || found.has(id)) continue;
        found.set(id, { ...row, id, title, score: scores.get(row.number) ?? 0 });
      }
    }
    return [...found.values()].slice(0, first);
  }

  private read(teamId: string, numbers: number[]): Promise<Row[]> {
    return this.postgres.query<Row>(
      `SELECT found.* FROM unnest($2::int[]) WITH ORDINALITY AS wanted(number, rank), LATERAL (
         SELECT number, source, kind, coalesce(message_id, id) AS "partId", item_id AS "itemId",
           speaker, at, text
         FROM memory.search_passages p JOIN memory.search_documents ON key = document_key
         WHERE p.team_id = $1::uuid AND number = wanted.number LIMIT 1) found
       ORDER BY rank`,
      [teamId, numbers],
    );
  }

  private async titlesShown(actor: Actor, rows: Row[]): Promise<Map<string, string>> {
    const { workspace, 'agent-loop': said, memory } = Object.groupBy(rows, (row) => row.source);
    const partIds = (some: Row[]) => some.map(({ partId }) => partId);
    const itemIds = [...new Set(workspace?.flatMap(({ partId, itemId }) => [partId, itemId]))];
    const [items = [], messages = [], memoryIds] = await Promise.all([
      workspace && this.bus.call(getItems, { ids: itemIds }, { actor }),
      said && this.bus.call(checkMessages, { ids: partIds(said) }, { actor }),
      memory && this.sources.memories?.check(actor, partIds(memory)),
    ]);
    const memories = memory?.filter(({ partId }) => memoryIds?.includes(partId)) ?? [];
    return new Map([
      ...items.filter(({ inTrash }) => !inTrash).map(({ id, label }) => [id, label] as const),
      ...messages.map(({ id, title }) => [id, title] as const),
      ...memories.map(({ partId, text }) => [partId, clip(text, MEMORY_TITLE_LENGTH)] as const),
    ]);
  }
}

export function toHit(checked: Checked, query: Query): SearchHit {
  const { kind, id, itemId, title, text, speaker, at } = checked;
  const link =
    kind === 'MESSAGE' ? `/chats/${itemId}?message=${id}` : `/${kind.toLowerCase()}/${id}`;
  return {
    kind,
    id,
    title,
    link,
    speaker,
    at: at.toISOString(),
    ...excerptOf(text || title, query),
  };
}

import { Injectable } from '@nestjs/common';
import {
  type Call,
  type checkMessages,
  type ConversationText,
  type Input,
  MAX_TEXT_BATCH_BYTES,
  type readConversationTexts,
  SEARCHABLE_PAGE_SIZE,
} from '#libs/contracts';
import { Postgres } from '#libs/storage';

const MAX_MESSAGES = 4000;

type Head = Pick<ConversationText, 'id' | 'title' | 'memberIds'> & {
  afterSeq: number;
  lastSeq: number;
};
type Said = Omit<ConversationText['messages'][number], 'at'> & { conversationId: string; at: Date };

/** A card's own conversation has no members, so nobody could find it. */
const HEADS = `
  SELECT id, title, after_seq AS "afterSeq", members.ids AS "memberIds",
    (SELECT coalesce(max(seq), 0) FROM agent_loop.messages WHERE conversation_id = c.id AND on_branch) AS "lastSeq"
  FROM unnest($2::uuid[], $3::int[]) AS wanted(id, after_seq) JOIN agent_loop.conversations c USING (id),
    LATERAL (SELECT array_agg(user_id::text ORDER BY user_id) AS ids FROM agent_loop.members
      WHERE conversation_id = c.id) members
  WHERE team_id = $1::uuid AND members.ids IS NOT NULL`;

const MESSAGES = `
  SELECT m.id, conversation_id AS "conversationId", seq, text, m.created_at AS at,
    CASE WHEN author_kind = 'PERSON' THEN author_id END AS "userId",
    coalesce(author_name, agent.name) AS speaker
  FROM (
    SELECT *, sum(octet_length(text)) OVER (ORDER BY turn, seq) - octet_length(text) AS bytes_before
    FROM (
      SELECT turn, said.* FROM unnest($1::uuid[], $2::int[], $3::int[])
        WITH ORDINALITY AS wanted(id, after_seq, most, turn),
      LATERAL (SELECT * FROM agent_loop.messages
        WHERE conversation_id = wanted.id AND seq > after_seq AND on_branch ORDER BY seq LIMIT most) said
    ) page
  ) m LEFT JOIN agent_loop.agents agent ON agent.id = m.author_id
  WHERE bytes_before < ${MAX_TEXT_BATCH_BYTES} ORDER BY turn, seq`;

/** What the search index reads of conversations. */
@Injectable()
export class ConversationTexts {
  constructor(private readonly postgres: Postgres) {}

  async read(input: Input<typeof readConversationTexts>): Promise<ConversationText[]> {
    const heads = await this.postgres.query<Head>(HEADS, [
      input.teamId,
      input.conversations.map(({ id }) => id),
      input.conversations.map(({ afterSeq }) => afterSeq),
    ]);
    let room = MAX_MESSAGES;
    const shares = heads.map(({ lastSeq, afterSeq }) => {
      const share = Math.min(room, Math.max(lastSeq - afterSeq, 0));
      room -= share;
      return share;
    });
    const said = await this.postgres.query<Said>(MESSAGES, [
      heads.map(({ id }) => id),
      heads.map(({ afterSeq }) => afterSeq),
      shares,
    ]);
    const byConversation = Map.groupBy(said, ({ conversationId }) => conversationId);
    return heads.map(({ afterSeq, lastSeq, ...head }) => {
      const rows = byConversation.get(head.id) ?? [];
      const messages = rows.map((row) => ({ ...row, at: row.at.toISOString() }));
      return { ...head, messages, more: (rows.at(-1)?.seq ?? afterSeq) < lastSeq };
    });
  }

  async list(teamId: string, afterId: string | null): Promise<string[]> {
    const rows = await this.postgres.query<{ id: string }>(
      `SELECT id FROM agent_loop.conversations WHERE team_id = $1::uuid AND ($2::uuid IS NULL OR id > $2)
       ORDER BY id LIMIT ${SEARCHABLE_PAGE_SIZE}`,
      [teamId, afterId],
    );
    return rows.map(({ id }) => id);
  }

  /** No conversation is open to the whole team, since that includes whoever joins later. */
  async check({ actor, input }: Call<typeof checkMessages>) {
    const { teamId, userId, audience } = actor;
    if (audience?.kind === 'team') return [];
    return this.postgres.query<{ id: string; title: string }>(
      `SELECT m.id, c.title FROM agent_loop.messages m JOIN agent_loop.conversations c ON c.id = conversation_id
       WHERE m.id = ANY($1::uuid[]) AND on_branch AND team_id = $2::uuid
         AND ARRAY(SELECT user_id FROM agent_loop.members WHERE conversation_id = c.id) @> $3::uuid[]`,
      [input.ids, teamId, [userId, ...(audience?.userIds ?? [])]],
    );
  }
}

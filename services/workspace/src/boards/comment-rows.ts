import { type Actor, clip, type Comment, hasRole } from '#libs/contracts';
import { newId, type RawSql } from '#libs/storage';
import type { Item, Kind } from '../changes/items.ts';
import { idsIn } from '../changes/references.ts';
import { Prisma } from '../generated/client.ts';
import { maySee, sawProjectSince, seesProject } from './access.ts';
import { openColumnIds } from './board-rules.ts';
import { instant } from './rows.ts';

const LABEL_LENGTH = 80;

export type CommentRow = Comment & Item;

/** A `CommentRow`, from `workspace.comments m`. */
export const COMMENT = Prisma.raw(`
  m.id, m.card_id AS "cardId", m.project_id AS "projectId", m.user_id AS "userId",
  m.agent_id AS "agentId", m.run_id AS "runId", m.body, m.version,
  m.mentioned_user_ids::text[] AS "mentionedUserIds",
  m.mentioned_agent_ids::text[] AS "mentionedAgentIds",
  ${instant('m.created_at')} AS "createdAt", ${instant('m.deleted_at')} AS "deletedAt"`);

export function findComments(db: RawSql, actor: Actor, ids: string[]) {
  return db.$queryRaw<CommentRow[]>`
    SELECT ${COMMENT} FROM workspace.comments m
    JOIN workspace.cards c ON c.id = m.card_id JOIN workspace.projects p ON p.id = c.project_id
    WHERE m.id = ANY(${ids}::uuid[]) AND m.deleted_at IS NULL AND c.deleted_at IS NULL
      AND ${maySee(actor)}`;
}

export function newComment(
  actor: Actor,
  card: { id: string; projectId: string },
  content: Pick<Comment, 'body' | 'mentionedUserIds' | 'mentionedAgentIds'>,
): CommentRow {
  return {
    ...content,
    id: newId(),
    cardId: card.id,
    projectId: card.projectId,
    userId: actor.userId,
    agentId: actor.agentId ?? null,
    runId: actor.run?.id ?? null,
    createdAt: new Date().toISOString(),
    version: 1,
    deletedAt: null,
  };
}

export const commentKind: Kind<CommentRow> = {
  entityType: 'COMMENT',
  table: 'comments',
  label: `left(i.body, ${LABEL_LENGTH})`,
  within: ['card_id', 'project_id'],
  part: true,
  logged: ['cardId', 'body', 'mentionedUserIds', 'mentionedAgentIds'],
  placing: [],
  labelOf: (comment) => clip(comment.body, LABEL_LENGTH),
  scopeOf: (comment) => comment.projectId,
  inGroups: true,
  visible: (actor) => seesProject(actor, 'i.project_id'),
  history: sawProjectSince,
  editable: (actor) => Prisma.sql`i.user_id = ${actor.userId}::uuid OR ${hasRole(actor, 'ADMIN')}`,
  settle: (work, { projectId }) => openColumnIds(work, projectId).then(() => ({})),
  // Nobody records who has read a comment, so any may have been seen.
  seen: (_, ids) => Promise.resolve(ids),
  refersTo: (comment) => idsIn(comment.body),
  load: (db, ids) => db.$queryRaw<CommentRow[]>`
    SELECT ${COMMENT} FROM workspace.comments m WHERE m.id = ANY(${ids}::uuid[])`,
  put: ({ tx }, comments) => tx.$executeRaw`
    INSERT INTO workspace.comments (id, project_id, card_id, user_id, agent_id, run_id, body,
      mentioned_user_ids, mentioned_agent_ids, version, created_at, deleted_at)
    SELECT * FROM json_to_recordset(${JSON.stringify(comments)}::text::json)
      AS given(id uuid, "projectId" uuid, "cardId" uuid, "userId" uuid, "agentId" uuid,
        "runId" uuid, body text,
        "mentionedUserIds" uuid[], "mentionedAgentIds" uuid[], version int,
        "createdAt" timestamptz, "deletedAt" timestamptz)
    ON CONFLICT (id) DO UPDATE SET body = excluded.body,
      mentioned_user_ids = excluded.mentioned_user_ids,
      mentioned_agent_ids = excluded.mentioned_agent_ids,
      version = excluded.version, deleted_at = excluded.deleted_at`,
};

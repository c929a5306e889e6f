import { type Actor, actor as actorSchema } from '#libs/contracts';
import { type CardRun, Prisma } from '../generated/client.ts';

/**
 * A condition on `workspace.card_runs r`: its work is still wanted. That ends when someone else takes
 * the agent off the card or deletes it, when the project closes or shuts the person out, and when
 * it gains readers, since the run may have read what they may not.
 */
export const WANTED = Prisma.sql`(
  EXISTS (
    SELECT FROM workspace.cards c JOIN workspace.projects p ON p.id = c.project_id
    WHERE c.id = r.card_id AND p.deleted_at IS NULL AND NOT p.archived
      AND (c.deleted_at IS NULL OR c.changed_by_run_id = r.id)
      AND (p.visibility = 'TEAM' OR r.user_id = ANY(p.member_ids))
      AND (r.reader_ids = '{}' OR p.visibility <> 'TEAM' AND r.reader_ids @> p.member_ids))
  AND NOT EXISTS (
    SELECT FROM workspace.changes h
    WHERE h.entity_id = r.card_id AND h.seq > r.change_seq AND h.run_id IS DISTINCT FROM r.id
      AND h.fields -> 'assigneeId' ->> 'before' = r.agent_id::text))`;

export const UNDER_WAY = Prisma.sql`r.status IN ('PENDING', 'WORKING', 'WAITING')`;

/** The person whom the work is for. A run's worker reads their present role. */
export function personOf({
  teamId,
  userId,
  channel,
}: Pick<CardRun, 'teamId' | 'userId' | 'channel'>): Actor {
  return { teamId, userId, role: 'VIEWER', channel: actorSchema.shape.channel.parse(channel) };
}

import { Controller } from '@nestjs/common';
import { type Call, getRunDigests, type RunDigest } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Postgres } from '#libs/storage';

const instant = (column: string) => `to_char(${column}, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

/** A member who has left the conversation is still in `audience`, but reads nothing. */
const DIGESTS = `
  SELECT id, team_id AS "teamId", conversation_id AS "conversationId", agent_id AS "agentId",
    user_id AS "userId", project_id AS "projectId", status, model,
    CASE WHEN project_id IS NOT NULL THEN 'card' WHEN schedule_id IS NOT NULL THEN 'schedule'
      ELSE channel END AS channel,
    round_count AS "roundCount", step_count AS "stepCount",
    split_part(traceparent, '-', 2) AS "traceId",
    json_build_object('inputTokens', input_tokens, 'cachedTokens', cached_tokens,
      'outputTokens', output_tokens, 'costUsd', cost_usd) AS usage,
    CASE WHEN project_id IS NULL THEN ARRAY(
        SELECT member.user_id FROM agent_loop.members member
        WHERE member.conversation_id = run.conversation_id
          AND (team_wide OR member.user_id = ANY(audience)))
      WHEN NOT team_wide THEN audience END AS "readerIds",
    ${instant('created_at')} AS "createdAt", ${instant('ended_at')} AS "endedAt",
    CASE WHEN status IN ('WAITING', 'QUEUED')
      THEN ${instant('CASE WHEN step_count = 0 THEN created_at ELSE due_at END')} END AS "waitingSince"
  FROM agent_loop.runs run WHERE id = ANY($1::uuid[])`;

@Controller()
export class RunDigests {
  constructor(private readonly postgres: Postgres) {}

  @Handle(getRunDigests)
  get({ input }: Call<typeof getRunDigests>) {
    return this.postgres.query<RunDigest>(DIGESTS, [input.ids]);
  }
}

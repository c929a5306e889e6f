import { Injectable } from '@nestjs/common';
import { type Actor, getProjects, hasRole, type TraceFilter } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Postgres } from '#libs/storage';

const MAX_PROJECTS = 500;

export const READABLE = `((team_wide OR $2::uuid = ANY(reader_ids))
  AND (project_id IS NULL OR project_id = ANY($3::uuid[])))`;

export const AGENT = 'coalesce(agent_id::text, agent_name)';

/** The summaries that the caller may see and that match the filter. It takes `$1` to `$15`. */
export const IN_SCOPE = `team_id = $1::uuid AND ($4::boolean OR ${READABLE})
  AND ($5::text IS NULL OR ${AGENT} = $5) AND ($6::uuid IS NULL OR user_id = $6)
  AND ($7::uuid IS NULL OR conversation_id = $7) AND ($8::text IS NULL OR $8 = ANY(models))
  AND ($9::text IS NULL OR channel = $9) AND ($10::text IS NULL OR $10 = ANY(tools))
  AND ($11::text IS NULL OR status = $11)
  AND started_at >= coalesce($12::timestamptz, '-infinity')
  AND started_at < coalesce($13::timestamptz, 'infinity')
  AND ($14::float8 IS NULL OR duration_ms >= $14) AND ($15::float8 IS NULL OR cost_usd >= $15)`;

const FILTERS = [
  'agent',
  'userId',
  'conversationId',
  'model',
  'channel',
  'tool',
  'status',
  'from',
  'to',
  'minDurationMs',
  'minCostUsd',
] as const;

export const TOKEN_SUMS = `sum(input_tokens)::float8 AS "inputTokens", sum(cached_tokens)::float8 AS "cachedTokens",
  sum(output_tokens)::float8 AS "outputTokens", sum(cost_usd) AS "costUsd"`;

/** Who sees which summaries: their readers in full, and the team's admins without any text. */
@Injectable()
export class Scope {
  constructor(
    private readonly postgres: Postgres,
    private readonly bus: Bus,
  ) {}

  /** For `IN_SCOPE`. */
  async values(actor: Actor, filter?: TraceFilter): Promise<unknown[]> {
    const access = [
      actor.teamId,
      actor.userId,
      await this.projectsSeen(actor),
      hasRole(actor, 'ADMIN'),
    ];
    return [...access, ...FILTERS.map((name) => filter?.[name] ?? null)];
  }

  private async projectsSeen(actor: Actor): Promise<string[]> {
    const used = await this.postgres.query<{ id: string }>(
      `SELECT DISTINCT project_id AS id FROM loopscope.summaries
       WHERE team_id = $1::uuid AND project_id IS NOT NULL`,
      [actor.teamId],
    );
    const seen = [];
    while (used.length > 0) {
      const ids = used.splice(0, MAX_PROJECTS).map(({ id }) => id);
      seen.push(...(await this.bus.call(getProjects, { ids }, { actor })));
    }
    return seen.map(({ id }) => id);
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  type Actor,
  type Call,
  id as idField,
  instant,
  type listTraces,
  readCursor,
  type searchTraces,
  toPage,
  type Trace,
  type TraceChoices,
  type TraceGroup,
} from '#libs/contracts';
import { Postgres } from '#libs/storage';
import { Tempo } from '../tempo/tempo.ts';
import { IN_SCOPE, READABLE, Scope, TOKEN_SUMS } from './scope.ts';

type ListCall = Pick<Call<typeof listTraces>, 'actor' | 'input'>;

const listKey = z.tuple([instant, idField]);

const TRACE = `id, agent_id IS NULL AS outside, NOT ${READABLE} AS "timingsOnly",
  CASE WHEN ${READABLE} THEN name END AS name, status, conversation_id AS "conversationId",
  agent_id AS "agentId", agent_name AS "agentName", user_id AS "userId", channel, models, tools,
  round_count AS "roundCount", input_tokens AS "inputTokens", cached_tokens AS "cachedTokens",
  output_tokens AS "outputTokens", cost_usd AS "costUsd", duration_ms AS "durationMs",
  to_char(started_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "startedAt"`;

const PAGE = `
  SELECT ${TRACE} FROM loopscope.summaries
  WHERE ${IN_SCOPE} AND started_at <= coalesce($16::timestamptz, 'infinity')
    AND ($17::uuid IS NULL OR (started_at, id) < ($16, $17))
  ORDER BY started_at DESC, id DESC LIMIT $18::int`;

const GROUP_PAGE = `
  WITH page AS (
    SELECT conversation_id AS id, max(started_at) AS latest_at, count(*)::int AS runs,
      count(*) FILTER (WHERE status = 'FAILED')::int AS failures, ${TOKEN_SUMS}
    FROM loopscope.summaries WHERE ${IN_SCOPE} AND conversation_id IS NOT NULL
    GROUP BY conversation_id
    HAVING $17::uuid IS NULL OR (max(started_at), conversation_id) < ($16::timestamptz, $17)
    ORDER BY latest_at DESC, conversation_id DESC LIMIT $18::int)
  SELECT page.*, (
    SELECT row_to_json(run) FROM (
      SELECT ${TRACE} FROM loopscope.summaries
      WHERE ${IN_SCOPE} AND conversation_id = page.id AND started_at = page.latest_at LIMIT 1) run) AS latest
  FROM page ORDER BY latest_at DESC, id DESC`;

const distinct = (value: string) =>
  `ARRAY(SELECT DISTINCT value FROM (SELECT ${value} AS value FROM seen) every
     WHERE value IS NOT NULL ORDER BY value LIMIT 500)`;

const CHOICES = `
  WITH seen AS (
    SELECT DISTINCT agent_id, agent_name, models, channel, tools
    FROM loopscope.summaries WHERE ${IN_SCOPE})
  SELECT ${distinct('agent_id')} AS "agentIds", ${distinct('agent_name')} AS "outsideAgents",
    ${distinct('unnest(models)')} AS models, ${distinct('channel')} AS channels,
    ${distinct('unnest(tools)')} AS tools`;

/** A match says something about every run in its trace, so the caller must be a reader of them all. */
const FOUND = `
  SELECT ${TRACE} FROM loopscope.summaries WHERE ${IN_SCOPE} AND trace_id IN (
    SELECT trace_id FROM loopscope.summaries WHERE trace_id = ANY($16::uuid[])
    GROUP BY trace_id HAVING bool_and(${READABLE}))
  ORDER BY started_at DESC`;

@Injectable()
export class TraceLists {
  constructor(
    private readonly postgres: Postgres,
    private readonly scope: Scope,
    private readonly tempo: Tempo,
  ) {}

  traces(call: ListCall) {
    return this.page(call, PAGE, '*', (row: Trace) => [row.startedAt, row.id]);
  }

  groups(call: ListCall) {
    const keyOf = (row: TraceGroup) => [row.latest.startedAt, row.id];
    return this.page(call, GROUP_PAGE, 'DISTINCT conversation_id', keyOf);
  }

  async choices(actor: Actor): Promise<TraceChoices> {
    const [found] = await this.postgres.query<TraceChoices>(
      CHOICES,
      await this.scope.values(actor),
    );
    const none = { agentIds: [], outsideAgents: [], models: [], channels: [], tools: [] };
    return { ...none, ...found, tempo: this.tempo.configured };
  }

  async outside(actor: Actor, id: string): Promise<Trace | undefined> {
    const [trace] = await this.postgres.query<Trace>(
      `SELECT ${TRACE} FROM loopscope.summaries WHERE id = $16::uuid AND agent_id IS NULL AND ${IN_SCOPE}`,
      [...(await this.scope.values(actor)), id],
    );
    return trace;
  }

  async search({ actor, input }: Call<typeof searchTraces>): Promise<Trace[]> {
    const traceIds = await this.tempo.search(actor.teamId, input);
    return this.postgres.query<Trace>(FOUND, [...(await this.scope.values(actor)), traceIds]);
  }

  private async page<Row extends object>(
    { actor, input }: ListCall,
    sql: string,
    counted: string,
    keyOf: (row: Row) => string[],
  ) {
    const after = readCursor(input.after, listKey) ?? [null, null];
    const values = await this.scope.values(actor, input.filter);
    const [rows, [total]] = await Promise.all([
      this.postgres.query<Row>(sql, [...values, ...after, input.first + 1]),
      this.postgres.query<{ count: number }>(
        `SELECT count(${counted})::int FROM loopscope.summaries WHERE ${IN_SCOPE}`,
        values,
      ),
    ]);
    return { ...toPage(rows, input.first, keyOf), totalCount: total?.count ?? 0 };
  }
}

import { Injectable } from '@nestjs/common';
import type { Call, DashboardRow, getDashboard } from '#libs/contracts';
import { Postgres } from '#libs/storage';
import { AGENT, IN_SCOPE, Scope, TOKEN_SUMS } from './scope.ts';

const BUSIEST = 'ORDER BY count DESC, key LIMIT 200';
const LATEST = 'ORDER BY key DESC LIMIT 1000';

/** Each is a duration that was really seen. */
const spread = (column: string) =>
  `percentile_disc('{0.5,0.95,0.99}'::float8[]) WITHIN GROUP (ORDER BY ${column}) AS spread`;

const ofRuns = (key: string, order: string) => `
  SELECT ${key} AS key, count(*)::int, count(*) FILTER (WHERE status = 'FAILED')::int AS failures,
    ${spread('duration_ms')}, ${TOKEN_SUMS}
  FROM loopscope.summaries WHERE ${IN_SCOPE} GROUP BY 1 ${order}`;

const byTime = (unit: string) =>
  ofRuns(`to_char(date_trunc('${unit}', started_at), 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`, LATEST);

const ofCalls = (key: string) => `
  SELECT ${key} COLLATE "C" AS key, count(*)::int, count(*) FILTER (WHERE failed)::int AS failures, ${spread('ms')}
  FROM (SELECT models, tools, unnest(call_names) AS place, unnest(call_ms) AS ms, unnest(call_failed) AS failed
    FROM loopscope.summaries WHERE ${IN_SCOPE}) call
  WHERE ${key} IS NOT NULL GROUP BY 1 ${BUSIEST}`;

const MODEL_USAGE = `
  SELECT model, ${TOKEN_SUMS} FROM (
    SELECT models[1] AS model, input_tokens, cached_tokens, output_tokens, cost_usd
    FROM loopscope.summaries WHERE ${IN_SCOPE} AND by_model IS NULL
    UNION ALL
    SELECT part.* FROM loopscope.summaries, jsonb_to_recordset(by_model) AS part(
      model text, "inputTokens" int, "cachedTokens" int, "outputTokens" int, "costUsd" float8)
    WHERE ${IN_SCOPE}) used
  GROUP BY model`;

const QUERIES = {
  ALL: ofRuns(`'all'::text`, ''),
  HOUR: byTime('hour'),
  DAY: byTime('day'),
  AGENT: ofRuns(AGENT, BUSIEST),
  MODEL: `SELECT * FROM (${ofCalls('models[place]')}) calls JOIN (${MODEL_USAGE}) used ON model = key ${BUSIEST}`,
  TOOL: ofCalls('tools[place - cardinality(models)]'),
};

type Row = Pick<DashboardRow, 'key' | 'count' | 'failures'> & { spread: number[] | null };

@Injectable()
export class Dashboards {
  constructor(
    private readonly postgres: Postgres,
    private readonly scope: Scope,
  ) {}

  async get({ actor, input }: Call<typeof getDashboard>): Promise<DashboardRow[]> {
    const rows = await this.postgres.query<Row>(
      QUERIES[input.by],
      await this.scope.values(actor, input.filter),
    );
    return rows.map(({ spread: found, ...row }) => {
      const [p50Ms = null, p95Ms = null, p99Ms = null] = found ?? [];
      return {
        inputTokens: 0,
        cachedTokens: 0,
        outputTokens: 0,
        costUsd: null,
        ...row,
        p50Ms,
        p95Ms,
        p99Ms,
      };
    });
  }
}

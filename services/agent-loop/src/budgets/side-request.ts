import type { ChatModel, ModelReply } from '#libs/models';
import type { Tracing } from '#libs/runtime';
import type { Sql } from '../db.ts';
import { spendSql } from '../log/step-store.ts';
import { tracedReply } from '../loop/ask-model.ts';

const SPEND = `
  WITH run AS (SELECT * FROM agent_loop.runs WHERE id = $1)
  ${spendSql('run', '$2::int', '$3::int', '$4::int', '$5::float8')}`;

/** With `tracing`, each request is a span under the active one. */
type Aside = { system: string; text: string; cacheKey: string; tracing?: Tracing };

/** One question that follows a run, and counts against its budgets. Each model gets one try. */
export async function askAside(
  sql: Sql,
  runId: string,
  route: ChatModel[],
  { system, text, cacheKey, tracing }: Aside,
  signal: AbortSignal,
): Promise<ModelReply> {
  const request = { system, tools: [], messages: [{ role: 'user' as const, text }], cacheKey };
  const failures = [];
  for (const model of route) {
    try {
      const ask = () => model.reply(request, { signal });
      const reply = await (tracing ? tracedReply({ tracing }, model, undefined, ask) : ask());
      const { inputTokens, cachedTokens, outputTokens } = reply.usage;
      const costUsd = model.costUsd(reply.usage);
      await sql.query(SPEND, [runId, inputTokens, cachedTokens, outputTokens, costUsd]);
      return reply;
    } catch (error) {
      failures.push(error);
    }
  }
  throw failures[0];
}

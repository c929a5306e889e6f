import type { ChatModel, ModelReply } from '#libs/models';
import type { Sql } from '../db.ts';
import { spendSql } from '../log/step-store.ts';

const SPEND = `
  WITH run AS (SELECT * FROM agent_loop.runs WHERE id = $1)
  ${spendSql('run', '$2::int', '$3::int', '$4::int', '$5::float8')}`;

/** One question that follows a run, and counts against its budgets. Each model gets one try. */
export async function askAside(
  sql: Sql,
  runId: string,
  route: ChatModel[],
  { system, text, cacheKey }: { system: string; text: string; cacheKey: string },
  signal: AbortSignal,
): Promise<ModelReply> {
  const request = { system, tools: [], messages: [{ role: 'user' as const, text }], cacheKey };
  const failures = [];
  for (const model of route) {
    try {
      const reply = await model.reply(request, { signal });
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

import { type AgentWork, type Call, type listAgentWork, notFound } from '#libs/contracts';
import { maySee } from '../boards/access.ts';
import type { Tx } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { UNDER_WAY, WANTED } from './standing.ts';

const MAX_SHOWN = 1000;

export async function findAgentWork(db: Tx, { actor, input }: Call<typeof listAgentWork>) {
  const { projectId, cardId } = input;
  const [project] = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM workspace.projects p WHERE id = ${projectId}::uuid AND ${maySee(actor)}`;
  if (!project) throw notFound('project');
  const stillFailed = Prisma.sql`r.status = 'FAILED' AND ${WANTED} AND NOT (
    SELECT l.is_done FROM workspace.cards c JOIN workspace.columns l ON l.id = c.column_id
    WHERE c.id = r.card_id)`;
  const shown = cardId
    ? Prisma.sql`r.card_id = ${cardId}::uuid`
    : Prisma.sql`${UNDER_WAY} OR ${stillFailed}`;
  return db.$queryRaw<AgentWork[]>`
    SELECT r.id, r.card_id AS "cardId", r.agent_id AS "agentId", r.user_id AS "userId", r.problem,
      replace(r.status::text, 'PENDING', 'WORKING') AS status,
      CASE WHEN r.started THEN r.id END AS "runId"
    FROM (
      SELECT DISTINCT ON (card_id, agent_id) * FROM workspace.card_runs r
      WHERE project_id = ${projectId}::uuid AND status <> 'JOINED'
      ORDER BY card_id, agent_id, CASE WHEN ${UNDER_WAY} THEN change_seq END, change_seq DESC) r
    WHERE ${shown} ORDER BY r.change_seq DESC LIMIT ${MAX_SHOWN}`;
}

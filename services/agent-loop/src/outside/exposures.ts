import { type Actor, notFound } from '#libs/contracts';
import type { Sql } from '../db.ts';
import { digestOf, namedIn } from './naming.ts';

/** The conversation whose mark and names hold for a run. */
const SCOPE = `scope AS (
  SELECT conversation_id AS id FROM agent_loop.runs WHERE id = $1::uuid AND team_id = $2::uuid)`;

const NOTE = `
  WITH ${SCOPE}, marked AS (
    INSERT INTO agent_loop.exposures (conversation_id, run_id, round)
    SELECT id, $1::uuid, $3::int FROM scope ON CONFLICT DO NOTHING)
  INSERT INTO agent_loop.named_urls (conversation_id, digest)
  SELECT id, digest FROM scope, unnest($4::text[]) digest ORDER BY digest ON CONFLICT DO NOTHING`;

/** The calls of one reply were all written before any of their results was read. */
const READ = `
  WITH ${SCOPE}
  SELECT
    EXISTS (SELECT FROM agent_loop.exposures
      WHERE conversation_id = scope.id AND (run_id, round) <> ($1::uuid, $3::int))
    OR EXISTS (SELECT FROM agent_loop.messages
      WHERE conversation_id = scope.id AND cardinality(file_ids) > 0) AS exposed,
    ARRAY(SELECT digest FROM agent_loop.named_urls
      WHERE conversation_id = scope.id AND digest = ANY($4::text[])) AS known,
    ARRAY(SELECT text FROM agent_loop.messages
      WHERE conversation_id = scope.id AND author_kind = 'PERSON' AND author_id = $5::uuid) AS said
  FROM scope`;

function valuesFor({ run, teamId }: Actor, destinations: string[]) {
  if (!run) throw notFound('run');
  const round = Number(run.toolCallId?.split('.')[0] ?? -1);
  return [run.id, teamId, round, destinations.flatMap((each) => digestOf(each) ?? [])];
}

export async function noteExposure(sql: Sql, actor: Actor, named: string[]): Promise<null> {
  await sql.query(NOTE, valuesFor(actor, named));
  return null;
}

export async function unnamedOf(sql: Sql, actor: Actor, destinations: string[]) {
  const values = [...valuesFor(actor, destinations), actor.userId];
  const [row] = await sql.query<{ exposed: boolean; known: string[]; said: string[] }>(
    READ,
    values,
  );
  if (!row) throw notFound('run');
  if (!row.exposed) return [];
  const isNamed = namedIn(row.said);
  return destinations.filter((each) => !row.known.includes(digestOf(each) ?? '') && !isNamed(each));
}

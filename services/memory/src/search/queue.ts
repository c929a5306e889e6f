import type { TextOwner } from '#libs/contracts';
import type { RawSql } from '#libs/storage';

export type SourceName = TextOwner | 'memory';

/** A job whose id is its team's asks for all that the source has. */
export type Job = {
  id: string;
  source: SourceName;
  whole: boolean;
  turn: string;
  attempts: number;
};

/** Has the index read these from their source again. Repeats and late calls do no harm. */
export async function enqueue(
  tx: RawSql,
  teamId: string,
  source: SourceName,
  ids: string[],
  { whole = false } = {},
): Promise<void> {
  if (ids.length === 0) return;
  await tx.$executeRaw`
    INSERT INTO memory.search_jobs AS job (team_id, source, id, whole)
    SELECT DISTINCT ${teamId}::uuid, ${source}::text, id, ${whole}::boolean FROM unnest(${ids}::uuid[]) id
    ORDER BY id
    ON CONFLICT (team_id, source, id) DO UPDATE SET whole = job.whole OR excluded.whole,
      turn = excluded.turn, attempts = 0, due_at = excluded.due_at`;
}

export async function enqueueRebuild(tx: RawSql, teamId: string): Promise<void> {
  for (const source of ['agent-loop', 'memory', 'workspace'] as const) {
    await enqueue(tx, teamId, source, [teamId]);
  }
}

/** Those of the jobs that no later notice has renewed, locked in the order that `enqueue` uses. */
const UNRENEWED = `(team_id, source, id) IN (
  SELECT team_id, source, id FROM unnest($2::text[], $3::uuid[], $4::bigint[]) AS given(source, id, turn)
  JOIN memory.search_jobs job USING (source, id, turn) WHERE team_id = $1::uuid ORDER BY id FOR UPDATE OF job)`;

async function alter(tx: RawSql, teamId: string, jobs: Job[], statement: string): Promise<void> {
  if (jobs.length === 0) return;
  await tx.$executeRawUnsafe(
    `${statement} WHERE ${UNRENEWED}`,
    teamId,
    jobs.map(({ source }) => source),
    jobs.map(({ id }) => id),
    jobs.map(({ turn }) => turn),
  );
}

export function finishJobs(tx: RawSql, teamId: string, jobs: Job[]): Promise<void> {
  return alter(tx, teamId, jobs, 'DELETE FROM memory.search_jobs');
}

/** For jobs whose first part is in the index. */
export function continueJobs(tx: RawSql, teamId: string, jobs: Job[]): Promise<void> {
  return alter(tx, teamId, jobs, 'UPDATE memory.search_jobs SET whole = false');
}

/** Each time waits twice as long, from a second up to an hour. */
export function postponeJobs(tx: RawSql, teamId: string, jobs: Job[]): Promise<void> {
  const statement = `UPDATE memory.search_jobs SET attempts = attempts + 1,
    due_at = now() + interval '1 second' * 2 ^ least(attempts, 12)`;
  return alter(tx, teamId, jobs, statement);
}

/** For jobs whose owner is down, which is no fault of theirs. */
export function holdJobs(tx: RawSql, teamId: string, jobs: Job[]): Promise<void> {
  return alter(
    tx,
    teamId,
    jobs,
    `UPDATE memory.search_jobs SET due_at = now() + interval '1 second'`,
  );
}

import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { AppError, type SearchStatus } from '#libs/contracts';
import { ModelError } from '#libs/models';
import { Chores, Log } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import { TeamTurns } from '../team-turns.ts';
import { type TeamModel, TeamModels } from './team-model.ts';
import { VectorStore } from './vector-store.ts';

const SWEEP_MS = 1000;
const BATCH_SIZE = 32;
/** Passages looked at in one step, most of which may have their vectors already. */
const SCAN_SIZE = 2000;
/** A local model on a CPU is slow. */
const TIMEOUT_MS = 120_000;
const LEASE_MS = TIMEOUT_MS + 10_000;
const RETRY_MS = 15_000;

type Claim = { space: string | null; embeddedTo: number; lastNumber: number; lease: Date };
type Passage = { number: number; key: string; hash: string; text: string };

/** Gives each passage a vector from its team's present model, in the order of their numbers. */
@Injectable()
export class Embedder implements OnApplicationBootstrap {
  private readonly turns: TeamTurns;

  constructor(
    private readonly postgres: Postgres,
    private readonly models: TeamModels,
    private readonly store: VectorStore,
    private readonly chores: Chores,
    private readonly log: Log,
  ) {
    this.turns = new TeamTurns('embed', chores, (teamId) => this.step(teamId));
  }

  onApplicationBootstrap(): void {
    this.chores.every('embedding sweep', SWEEP_MS, async () => {
      const due = await this.postgres.query<{ teamId: string }>(
        'SELECT team_id AS "teamId" FROM memory.search_teams WHERE embed_at <= now()',
      );
      for (const { teamId } of due) void this.turns.wake(teamId);
    });
  }

  /** The team's model may have changed. */
  async review(teamId: string): Promise<void> {
    await this.postgres.query(
      `UPDATE memory.search_teams SET embed_at = now() - interval '1 millisecond' WHERE team_id = $1::uuid`,
      [teamId],
    );
    void this.turns.wake(teamId);
  }

  async status(teamId: string): Promise<SearchStatus> {
    const model = await this.models.open(teamId);
    const [status] = await this.postgres.query<SearchStatus>(
      `SELECT count(number)::int AS "passageCount", embedding_problem AS "embeddingProblem",
         (count(*) FILTER (WHERE number <= embedded_to AND space = $2::uuid))::int AS "embeddedCount"
       FROM memory.search_teams LEFT JOIN memory.search_passages USING (team_id)
       WHERE team_id = $1::uuid GROUP BY embedding_problem`,
      [teamId, model?.space],
    );
    return status ?? { passageCount: 0, embeddedCount: 0, embeddingProblem: null };
  }

  /** The lease only saves paying twice: any step can be repeated. */
  private async step(teamId: string): Promise<boolean> {
    const [claim] = await this.postgres.query<Claim>(
      `UPDATE memory.search_teams SET embed_at = now() + interval '${LEASE_MS} milliseconds'
       WHERE team_id = $1::uuid AND embed_at <= now() + interval '1 millisecond'
       RETURNING space, embedded_to AS "embeddedTo", next_number - 1 AS "lastNumber", embed_at AS lease`,
      [teamId],
    );
    if (!claim) return false;
    const release = (changes: string, ...values: unknown[]) =>
      this.postgres.query(
        `UPDATE memory.search_teams SET ${changes} WHERE team_id = $1::uuid AND embed_at = $2`,
        [teamId, claim.lease, ...values],
      );
    try {
      await this.advance(teamId, claim);
      await release(`embedding_problem = NULL,
        embed_at = CASE WHEN space IS NOT NULL AND embedded_to < next_number - 1 THEN now() END`);
      return true;
    } catch (err) {
      const isStopping = this.chores.signal.aborted;
      if (!isStopping) this.log.warn({ err, teamId }, 'cannot embed, and will try again');
      const waitMs = Math.max((err instanceof ModelError && err.retryAfterMs) || 0, RETRY_MS);
      await release(
        `embedding_problem = $3, embed_at = now() + $4 * interval '1 millisecond'`,
        ...(isStopping ? [null, 0] : [problemOf(err), waitMs]),
      );
      return false;
    }
  }

  private async advance(teamId: string, claim: Claim): Promise<void> {
    const model = await this.models.open(teamId);
    if ((model?.space ?? null) !== claim.space) return this.adopt(teamId, claim.space, model);
    if (!model) return;
    const scanTo = Math.min(claim.lastNumber, claim.embeddedTo + SCAN_SIZE);
    const passages = await this.postgres.query<Passage>(
      `SELECT number, document_key AS key, hash, concat_ws(E'\\n', speaker, nullif(title, ''), text) AS text
       FROM memory.search_passages p WHERE team_id = $1::uuid AND number > $2 AND number <= $3
         AND NOT EXISTS (SELECT FROM memory.search_vectors
           WHERE document_key = p.document_key AND hash = p.hash AND space = $4::uuid OFFSET 0)
       ORDER BY number LIMIT ${BATCH_SIZE}`,
      [teamId, claim.embeddedTo, scanTo, model.space],
    );
    if (passages.length > 0) {
      await this.models.requireBudget(teamId);
      await this.embedAll(model, passages);
      await this.store.indexIfDue(model);
    }
    await this.postgres.query(
      'UPDATE memory.search_teams SET embedded_to = $2 WHERE team_id = $1::uuid AND space = $3::uuid',
      [teamId, passages[BATCH_SIZE - 1]?.number ?? scanTo, model.space],
    );
  }

  /** The old space is given up last, so that a crash leaves none of its vectors behind. */
  private async adopt(teamId: string, oldSpace: string | null, model: TeamModel | null) {
    const restart = (space: string | null) =>
      this.postgres.query(
        'UPDATE memory.search_teams SET space = $2::uuid, embedded_to = 0 WHERE team_id = $1::uuid',
        [teamId, space],
      );
    if (oldSpace) {
      await restart(oldSpace);
      await this.store.erase(oldSpace);
    }
    if (model) await this.store.install().catch(explainMissing);
    await restart(model?.space ?? null);
  }

  /** Halves a batch that is refused. One passage that the model will not take is left without a vector. */
  private async embedAll(model: TeamModel, passages: Passage[]): Promise<void> {
    try {
      const texts = passages.map(({ text }) => text);
      await this.keep(model, passages, await this.models.embed(model, texts, TIMEOUT_MS));
    } catch (error) {
      if (!(error instanceof ModelError) || !['rejected', 'overflow'].includes(error.kind))
        throw error;
      if (passages.length === 1) {
        // Throws if the model refuses everything.
        await this.models.embed(model, ['OK'], TIMEOUT_MS);
        return;
      }
      await this.embedAll(model, passages.slice(0, passages.length >> 1));
      await this.embedAll(model, passages.slice(passages.length >> 1));
    }
  }

  /** Under the team's lock, so that nothing is kept of a passage or a model that has just gone. */
  private async keep({ teamId, space }: TeamModel, passages: Passage[], vectors: number[][]) {
    const rows = passages.map(({ key, hash }, at) => ({ key, hash, vector: vectors[at] }));
    await this.postgres.$transaction(async (tx) => {
      const isCurrent = await tx.$executeRaw`
        SELECT FROM memory.search_teams WHERE team_id = ${teamId}::uuid AND space = ${space}::uuid FOR SHARE`;
      if (!isCurrent) return;
      await tx.$executeRaw`
        INSERT INTO memory.search_vectors (document_key, hash, space, embedding)
        SELECT key, hash, ${space}::uuid, vector::real[]
        FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS given(key uuid, hash uuid, vector float8[])
        WHERE EXISTS (SELECT FROM memory.search_passages WHERE document_key = key AND hash = given.hash)
        ON CONFLICT DO NOTHING`;
    });
  }
}

function explainMissing(cause: unknown): never {
  const message =
    'PostgreSQL cannot load pgvector. Ask the operator to run CREATE EXTENSION vector.';
  throw new AppError('UNAVAILABLE', message, { cause });
}

function problemOf(error: unknown): string {
  return error instanceof ModelError || error instanceof AppError
    ? error.message
    : 'The vectors could not be stored. The log of the memory service has the cause.';
}

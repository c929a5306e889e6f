import { Injectable } from '@nestjs/common';
import { chargeSearch, type OpenEmbeddingModel, openEmbeddingModel } from '#libs/contracts';
import { embed, ModelError } from '#libs/models';
import { Outbound } from '#libs/outbound';
import { Bus, Chores } from '#libs/runtime';

export type TeamModel = OpenEmbeddingModel & { teamId: string };

/** Calls a team's embedding model, and counts the cost against the team's budget. */
@Injectable()
export class TeamModels {
  /** As their last charge said, so that a team within its budget pays no hop for a check. */
  private readonly spentTeamIds = new Set<string>();

  constructor(
    private readonly bus: Bus,
    private readonly outbound: Outbound,
    private readonly chores: Chores,
  ) {}

  async open(teamId: string): Promise<TeamModel | null> {
    const model = await this.bus.call(openEmbeddingModel, { teamId });
    return model && { ...model, teamId };
  }

  async requireBudget(teamId: string): Promise<void> {
    const spent = await this.charge(teamId, 0, 0);
    if (spent) throw new ModelError('quota', spent);
  }

  async isSpent(teamId: string): Promise<boolean> {
    return this.spentTeamIds.has(teamId) && (await this.charge(teamId, 0, 0)) !== null;
  }

  async embed(model: TeamModel, texts: string[], timeoutMs: number): Promise<number[][]> {
    const { teamId, endpoint, dimensions } = model;
    const signal = AbortSignal.any([this.chores.signal, AbortSignal.timeout(timeoutMs)]);
    const { vectors, tokens } = await embed(endpoint, this.outbound, texts, signal);
    const costUsd = (tokens * (endpoint.prices?.inputUsd ?? 0)) / 1_000_000;
    this.chores.start('charge', () => this.charge(teamId, tokens, costUsd));
    if (vectors.every((vector) => vector.length === dimensions)) return vectors;
    const message = `The model no longer gives vectors of ${dimensions} dimensions. Save it again in the model settings.`;
    throw new ModelError('server', message);
  }

  private async charge(teamId: string, tokens: number, costUsd: number): Promise<string | null> {
    const spent = await this.bus.call(chargeSearch, { teamId, tokens, costUsd });
    if (spent) this.spentTeamIds.add(teamId);
    else this.spentTeamIds.delete(teamId);
    return spent;
  }
}

import { NIL } from 'uuid';
import {
  type Actor,
  AppError,
  hasRole,
  type Model,
  type ModelPurpose,
  type ModelRoute,
  type ModelScope,
  modelScope,
  notFound,
} from '#libs/contracts';
import type { Standing } from '../people/access.ts';
import type { Connection } from './connection.ts';

/** The model of LLM_MODEL has no row, and always this id. */
export const CONFIGURED_MODEL_ID = '00000000-0000-4000-8000-000000000001';

const managers: Record<ModelScope, string> = {
  PERSON: 'a person with the member role',
  TEAM: 'an admin of the team',
  DEPLOYMENT: 'the operator',
};

export type ShelvedModel = Connection & { id: string; scope: ModelScope };
export type StoredRoute = {
  scope: ModelScope;
  purpose: ModelPurpose;
  modelId: string;
  fallbackId: string | null;
};

export function ownerOf(actor: Actor, scope: ModelScope): string {
  return { PERSON: actor.userId, TEAM: actor.teamId, DEPLOYMENT: NIL }[scope];
}

export function widthOf({ scope }: { scope: ModelScope }): number {
  return modelScope.options.indexOf(scope);
}

/** The models and routes that one person can use in one team, narrowest scope first. */
export class Shelf {
  readonly models: ShelvedModel[];
  private readonly routes: StoredRoute[];

  constructor(
    private readonly actor: Actor,
    readonly standing: Standing,
    models: ShelvedModel[],
    routes: StoredRoute[],
  ) {
    this.models = models.toSorted((a, b) => widthOf(a) - widthOf(b));
    this.routes = routes.toSorted((a, b) => widthOf(a) - widthOf(b));
  }

  find(id: string | null): ShelvedModel | undefined {
    return this.models.find((model) => model.id === id);
  }

  get(id: string): ShelvedModel {
    const model = this.find(id);
    if (!model) throw notFound('model');
    return model;
  }

  getEditable(id: string): ShelvedModel {
    const model = this.get(id);
    this.requireManager(model.scope);
    if (id !== CONFIGURED_MODEL_ID) return model;
    throw new AppError(
      'FORBIDDEN',
      'This model comes from LLM_MODEL. Change it in the environment.',
    );
  }

  /** The first choice and then the fallback of the narrowest route. Empty if none is set. */
  route(purpose: ModelPurpose): ShelvedModel[] {
    const route = this.routes.find((each) => each.purpose === purpose && this.find(each.modelId));
    return route ? [route.modelId, route.fallbackId].flatMap((id) => this.find(id) ?? []) : [];
  }

  /** Starts with the first of `chosenIds` that is here. The route's fallback stands behind any choice. */
  ordinary(chosenIds: string[] = []): ShelvedModel[] {
    const [routed, fallback] = this.route('ORDINARY');
    const first = chosenIds.map((id) => this.find(id)).find(Boolean) ?? routed ?? this.models[0];
    if (!first) return [];
    return fallback && fallback !== first ? [first, fallback] : [first];
  }

  requireManager(scope: ModelScope): void {
    if (this.manages(scope)) return;
    throw new AppError('FORBIDDEN', `Only ${managers[scope]} can change these models and routes.`);
  }

  show({ sealedKey, id, scope, provider, model, baseUrl, settings }: ShelvedModel): Model {
    const editable = id !== CONFIGURED_MODEL_ID && this.manages(scope);
    const shown = { id, scope, provider, model, settings, editable };
    return { ...shown, baseUrl: editable ? baseUrl : null, hasKey: sealedKey !== null };
  }

  showRoutes(): ModelRoute[] {
    return this.routes.flatMap(({ scope, purpose, modelId, fallbackId }) => {
      const [model, fallback] = [this.find(modelId), this.find(fallbackId)];
      if (!model) return [];
      return {
        scope,
        purpose,
        model: this.show(model),
        fallback: fallback ? this.show(fallback) : null,
      };
    });
  }

  private manages(scope: ModelScope): boolean {
    const ranked = hasRole(this.standing, scope === 'TEAM' ? 'ADMIN' : 'MEMBER');
    return ranked && !this.actor.agentId && (scope !== 'DEPLOYMENT' || this.standing.isOperator);
  }
}

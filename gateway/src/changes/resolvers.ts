import type { Change, EntityType } from '#libs/contracts';
import { cards, columns, projects } from '../boards/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { type WorkspaceEvent, workspaceEvents } from './workspace-events.ts';

const idIf = (type: EntityType, change: Change) =>
  change.entityType === type ? change.entityId : null;

export const changeResolvers: Resolvers = {
  Subscription: {
    workspaceEvents: {
      subscribe: (_, __, ctx) => workspaceEvents(ctx),
      resolve: (event: WorkspaceEvent) => event,
    },
  },
  Change: {
    card: (change, _, ctx) => cards.find(ctx, idIf('CARD', change)),
    column: (change, _, ctx) => columns.find(ctx, idIf('COLUMN', change)),
    project: (change, _, ctx) => projects.find(ctx, idIf('PROJECT', change)),
  },
};

import { findItems, getItems } from '#libs/contracts';
import { cards, columns, projects } from '../boards/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { idIf, items } from './loaders.ts';
import { type WorkspaceEvent, workspaceEvents } from './workspace-events.ts';

export const changeResolvers: Resolvers = {
  Query: {
    items: (_, args, ctx) => ctx.call(getItems, args),
    findItems: (_, args, ctx) => ctx.call(findItems, args),
  },
  Item: { container: ({ containerId }, _, ctx) => items.find(ctx, containerId) },
  Subscription: {
    workspaceEvents: {
      subscribe: (_, __, ctx) => workspaceEvents(ctx),
      resolve: (event: WorkspaceEvent) => event,
    },
  },
  Change: {
    item: ({ entityId }, _, ctx) => items.find(ctx, entityId),
    card: (change, _, ctx) => cards.find(ctx, idIf('CARD', change)),
    column: (change, _, ctx) => columns.find(ctx, idIf('COLUMN', change)),
    project: (change, _, ctx) => projects.find(ctx, idIf('PROJECT', change)),
  },
};

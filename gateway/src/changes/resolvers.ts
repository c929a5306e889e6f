import {
  deleteItems,
  findItems,
  getItems,
  linkItems,
  listActivity,
  listRelated,
  listTrash,
  purgeItems,
  restoreItems,
  revertChanges,
  undoRun,
} from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { cards, columns, projects } from '../boards/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';
import { idIf, items } from './loaders.ts';
import { type WorkspaceEvent, workspaceEvents } from './workspace-events.ts';

export const changeResolvers: Resolvers = {
  Query: {
    items: (_, args, ctx) => ctx.call(getItems, args),
    findItems: (_, args, ctx) => ctx.call(findItems, args),
    activity: (_, args, ctx) => ctx.call(listActivity, args),
    related: (_, args, ctx) => ctx.call(listRelated, args),
    trash: (_, args, ctx) => ctx.call(listTrash, args),
    undoPreview: (_, { runId }, ctx) => ctx.call(undoRun, { id: runId, preview: true }),
  },
  Mutation: {
    undoRun: (_, args, ctx) => ctx.call(undoRun, args),
    redoRun: (_, { id }, ctx) => ctx.call(undoRun, { id, redo: true }),
    undoEdit: (_, { id }, ctx) => ctx.call(revertChanges, { id, of: 'EDIT' }),
    redoEdit: (_, { id }, ctx) => ctx.call(revertChanges, { id, of: 'EDIT', redo: true }),
    deleteItems: (_, args, ctx) => ctx.call(deleteItems, args),
    restoreItems: (_, args, ctx) => ctx.call(restoreItems, args),
    purgeItems: (_, args, ctx) => ctx.call(purgeItems, args),
    linkItems: (_, args, ctx) => ctx.call(linkItems, args),
    unlinkItems: (_, args, ctx) => ctx.call(linkItems, { ...args, remove: true }),
  },
  Activity: {
    user: ({ userId }, _, ctx) => users.get(ctx, userId),
    agent: ({ agentId }, _, ctx) => agents.find(ctx, agentId),
    run: ({ change }, _, ctx) => runs.find(ctx, change.runId),
    toolCallId: async ({ change, toolCallId }, _, ctx) =>
      (await runs.find(ctx, change.runId))?.stepsVisible ? toolCallId : null,
  },
  TrashEntry: {
    user: ({ userId }, _, ctx) => users.find(ctx, userId),
    agent: ({ agentId }, _, ctx) => agents.find(ctx, agentId),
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

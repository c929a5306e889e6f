import {
  createCard,
  createColumn,
  createProject,
  deleteCard,
  deleteColumn,
  deleteProject,
  listProjects,
  moveCard,
  restoreCard,
  restoreProject,
  updateCard,
  updateColumn,
  updateProject,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';
import { cards, cardsOfProject, columnsOfProject, projects } from './loaders.ts';

export const boardResolvers: Resolvers = {
  Query: {
    project: (_, { id }, ctx) => projects.get(ctx, id),
    projects: (_, args, ctx) => ctx.call(listProjects, args),
    card: (_, { id }, ctx) => cards.get(ctx, id),
  },
  Mutation: {
    createProject: (_, { input }, ctx) => ctx.call(createProject, input),
    updateProject: (_, { input }, ctx) => ctx.call(updateProject, input),
    deleteProject: (_, args, ctx) => ctx.call(deleteProject, args),
    restoreProject: (_, args, ctx) => ctx.call(restoreProject, args),
    createColumn: (_, { input }, ctx) => ctx.call(createColumn, input),
    updateColumn: (_, { input }, ctx) =>
      ctx.call(updateColumn, input.beforeId === null ? { ...input, beforeId: 'end' } : input),
    deleteColumn: (_, args, ctx) => ctx.call(deleteColumn, args),
    createCard: (_, { input }, ctx) => ctx.call(createCard, input),
    updateCard: (_, { input }, ctx) => ctx.call(updateCard, input),
    moveCard: (_, { input }, ctx) => ctx.call(moveCard, input),
    deleteCard: (_, args, ctx) => ctx.call(deleteCard, args),
    restoreCard: (_, args, ctx) => ctx.call(restoreCard, args),
  },
  Project: {
    members: (project, _, ctx) => Promise.all(project.memberIds.map((id) => users.get(ctx, id))),
    columns: (project, _, ctx) => columnsOfProject(ctx, project.id),
    cards: (project, args, ctx) => cardsOfProject(ctx, project.id, args),
  },
};

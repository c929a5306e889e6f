import {
  createCard,
  createColumn,
  createProject,
  deleteCard,
  deleteCards,
  deleteColumn,
  deleteComment,
  deleteProject,
  filterCards,
  findCard,
  listProjects,
  moveCards,
  notFound,
  restoreCard,
  restoreProject,
  saveComment,
  updateCard,
  updateCards,
  updateColumn,
  updateProject,
} from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';
import {
  cards,
  cardsOfProject,
  columns,
  columnsOfProject,
  comments,
  commentsOfCard,
  progress,
  projects,
} from './loaders.ts';

export const boardResolvers: Resolvers = {
  Query: {
    project: (_, { id }, ctx) => projects.get(ctx, id),
    projects: (_, args, ctx) => ctx.call(listProjects, args),
    card: (_, { id }, ctx) => ctx.call(findCard, { id }),
    cards: (_, { filter, ...page }, ctx) => ctx.call(filterCards, { ...filter, ...page }),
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
    updateCards: (_, { input }, ctx) => ctx.call(updateCards, input),
    async moveCard(_, { input: { id, ...place } }, ctx) {
      const [moved] = await ctx.call(moveCards, { ids: [id], ...place });
      if (!moved) throw notFound('card');
      return moved;
    },
    moveCards: (_, { input }, ctx) => ctx.call(moveCards, input),
    deleteCards: (_, args, ctx) => ctx.call(deleteCards, args),
    saveComment: (_, { input }, ctx) => ctx.call(saveComment, input),
    deleteComment: (_, args, ctx) => ctx.call(deleteComment, args),
    deleteCard: (_, args, ctx) => ctx.call(deleteCard, args),
    restoreCard: (_, args, ctx) => ctx.call(restoreCard, args),
  },
  Project: {
    members: (project, _, ctx) => Promise.all(project.memberIds.map((id) => users.get(ctx, id))),
    columns: (project, _, ctx) => columnsOfProject(ctx, project.id),
    cards: (project, args, ctx) => cardsOfProject(ctx, project.id, args),
    progress: async (project, _, ctx) =>
      (await progress.find(ctx, project.id)) ?? { done: 0, total: 0 },
  },
  Card: {
    description: async (card, _, ctx) =>
      card.description ?? (await cards.find(ctx, card.id))?.description ?? '',
    checklist: async (card, _, ctx) =>
      card.checklist ?? (await cards.find(ctx, card.id))?.checklist ?? [],
    project: (card, _, ctx) => projects.get(ctx, card.projectId),
    isDone: async (card, _, ctx) => (await columns.find(ctx, card.columnId))?.isDone ?? false,
    assignedUser: (card, _, ctx) =>
      card.assigneeKind === 'PERSON' ? users.find(ctx, card.assigneeId) : null,
    assignedAgent: (card, _, ctx) =>
      card.assigneeKind === 'AGENT' ? agents.find(ctx, card.assigneeId) : null,
    comments: (card, args, ctx) => commentsOfCard(ctx, card.id, args),
  },
  Comment: {
    user: (comment, _, ctx) => users.get(ctx, comment.userId),
    agent: (comment, _, ctx) => agents.find(ctx, comment.agentId),
  },
  Change: {
    comment: (change, _, ctx) => comments.find(ctx, idIf('COMMENT', change)),
  },
};

import {
  AppError,
  countSearchBacklog,
  getEmbeddingModel,
  getMessages,
  readSearchStatus,
  rebuildSearch,
  removeEmbeddingModel,
  search,
  setEmbeddingModel,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';
import { loaderById } from '../graphql/loader.ts';

export const messages = loaderById(getMessages, 'message');

export const searchResolvers: Resolvers = {
  Query: {
    search(_, { conversationId, projectId, first, ...rest }, ctx) {
      if (conversationId && projectId) {
        throw new AppError('INVALID', 'Give conversationId or projectId, not both.');
      }
      const withinId = conversationId ?? projectId;
      return ctx.call(search, { ...rest, withinId, first: first ?? undefined });
    },
    searchBacklog: (_, __, ctx) => ctx.call(countSearchBacklog, {}),
    searchStatus: (_, __, ctx) => ctx.call(readSearchStatus, {}),
    embeddingModel: (_, __, ctx) => ctx.call(getEmbeddingModel, {}),
  },
  Mutation: {
    rebuildSearch: (_, __, ctx) => ctx.call(rebuildSearch, {}).then(() => true),
    setEmbeddingModel: (_, { input }, ctx) => ctx.call(setEmbeddingModel, input),
    removeEmbeddingModel: (_, __, ctx) => ctx.call(removeEmbeddingModel, {}).then(() => true),
  },
  SearchHit: {
    message: ({ kind, id }, _, ctx) => messages.find(ctx, kind === 'MESSAGE' ? id : null),
  },
};

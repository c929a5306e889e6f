import { AppError, countSearchBacklog, getMessages, rebuildSearch, search } from '#libs/contracts';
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
  },
  Mutation: { rebuildSearch: (_, __, ctx) => ctx.call(rebuildSearch, {}) },
  SearchHit: {
    message: ({ kind, id }, _, ctx) => messages.find(ctx, kind === 'MESSAGE' ? id : null),
  },
};

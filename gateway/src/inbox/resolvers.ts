import { inboxChanged, listChangesSince, listInbox, noteVisit, updateInbox } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { items } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { rereadSignals } from '../graphql/signals.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';

export const inboxResolvers: Resolvers = {
  Query: {
    changesSince: (_, args, ctx) => ctx.call(listChangesSince, args),
    inbox: (_, args, ctx) => ctx.call(listInbox, args),
  },
  Mutation: {
    noteVisit: (_, __, ctx) => ctx.call(noteVisit, {}),
    updateInbox: (_, { input }, ctx) => ctx.call(updateInbox, input).then(() => true),
  },
  Subscription: {
    inboxChanged: {
      subscribe: (_, __, ctx) =>
        rereadSignals(ctx, inboxChanged, `${ctx.actor.teamId}.${ctx.actor.userId}`),
      resolve: () => true,
    },
  },
  Notification: {
    item: ({ itemId }, _, ctx) => items.find(ctx, itemId),
    user: ({ byUserId }, _, ctx) => users.find(ctx, byUserId),
    agent: ({ byAgentId }, _, ctx) => agents.find(ctx, byAgentId),
    run: ({ runId }, _, ctx) => runs.find(ctx, runId),
  },
};

import { inboxChanged, listInbox, updateInbox } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { eventStream } from '../graphql/event-stream.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';

function inboxEvents({ actor, bus, signal }: Context) {
  return eventStream<boolean>(signal, (push) => {
    const tell = () => push(true);
    const stops = [
      bus.listen(inboxChanged, `${actor.teamId}.${actor.userId}`, tell),
      bus.onReconnect(tell),
    ];
    tell();
    return () => stops.forEach((stop) => stop());
  });
}

export const inboxResolvers: Resolvers = {
  Query: {
    inbox: (_, args, ctx) => ctx.call(listInbox, args),
  },
  Mutation: {
    updateInbox: (_, { input }, ctx) => ctx.call(updateInbox, input).then(() => true),
  },
  Subscription: {
    inboxChanged: { subscribe: (_, __, ctx) => inboxEvents(ctx), resolve: () => true },
  },
  Notification: {
    user: ({ byUserId }, _, ctx) => users.find(ctx, byUserId),
    agent: ({ byAgentId }, _, ctx) => agents.find(ctx, byAgentId),
    run: ({ runId }, _, ctx) => runs.find(ctx, runId),
  },
};

import { agentWorkChanged, listAgentWork } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { projects } from '../boards/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { rereadSignals } from '../graphql/signals.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';

export const cardRunResolvers: Resolvers = {
  Query: {
    agentWork: (_, args, ctx) => ctx.call(listAgentWork, args),
  },
  Subscription: {
    agentWorkChanged: {
      subscribe: async (_, { projectId }, ctx) =>
        rereadSignals(ctx, agentWorkChanged, (await projects.get(ctx, projectId)).id),
      resolve: () => true,
    },
  },
  AgentWork: {
    agent: ({ agentId }, _, ctx) => agents.get(ctx, agentId),
    user: ({ userId }, _, ctx) => users.get(ctx, userId),
    run: ({ runId }, _, ctx) => runs.find(ctx, runId),
  },
};

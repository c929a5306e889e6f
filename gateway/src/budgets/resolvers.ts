import { NIL } from 'uuid';
import { deleteBudget, listBudgets, listSpending, setBudget } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';

export const budgetResolvers: Resolvers = {
  Query: {
    budgets: (_, __, ctx) => ctx.call(listBudgets, {}),
    spending: (_, args, ctx) => ctx.call(listSpending, args),
  },
  Mutation: {
    setBudget: (_, { input }, ctx) => ctx.call(setBudget, input),
    deleteBudget: (_, args, ctx) => ctx.call(deleteBudget, args).then(() => true),
  },
  Spending: {
    user: ({ userId }, _, ctx) => (userId === NIL ? null : users.get(ctx, userId)),
    agent: ({ agentId }, _, ctx) => (agentId === NIL ? null : agents.get(ctx, agentId)),
  },
};

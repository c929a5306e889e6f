import {
  createModel,
  deleteModel,
  listModelProviders,
  listModels,
  setModelRoute,
  testModel,
  updateModel,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';

export const modelResolvers: Resolvers = {
  Query: {
    modelProviders: (_, __, ctx) => ctx.call(listModelProviders, {}),
    models: async (_, __, ctx) => (await ctx.call(listModels, {})).models,
    modelRoutes: async (_, __, ctx) => (await ctx.call(listModels, {})).routes,
    defaultModel: async (_, __, ctx) => (await ctx.call(listModels, {})).defaultModel,
  },
  Mutation: {
    createModel: (_, { input }, ctx) => ctx.call(createModel, input),
    updateModel: (_, { input }, ctx) => ctx.call(updateModel, input),
    deleteModel: (_, args, ctx) => ctx.call(deleteModel, args).then(() => true),
    testModel: (_, { input }, ctx) => ctx.call(testModel, input),
    setModelRoute: (_, { input }, ctx) => ctx.call(setModelRoute, input),
  },
};

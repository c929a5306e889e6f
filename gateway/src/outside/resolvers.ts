import {
  listOutsideServices,
  removeOutsideService,
  saveOutsideService,
  testOutsideService,
  transcribeAudio,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';

export const outsideResolvers: Resolvers = {
  Query: {
    outsideServices: (_, __, ctx) => ctx.call(listOutsideServices, {}),
  },
  Mutation: {
    saveOutsideService: (_, { input }, ctx) => ctx.call(saveOutsideService, input),
    removeOutsideService: (_, args, ctx) => ctx.call(removeOutsideService, args).then(() => true),
    testOutsideService: (_, { input }, ctx) => ctx.call(testOutsideService, input),
    transcribeAudio: async (_, args, ctx) => (await ctx.call(transcribeAudio, args)).text,
  },
};

import { cancelImport, getImport, startImport } from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';

export const importResolvers: Resolvers = {
  Query: { import: (_, args, ctx) => ctx.call(getImport, args) },
  Mutation: {
    startImport: (_, args, ctx) => ctx.call(startImport, args),
    cancelImport: (_, args, ctx) => ctx.call(cancelImport, args),
  },
};

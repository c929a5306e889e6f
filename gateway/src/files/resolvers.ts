import { deleteFile } from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';
import { files } from './loaders.ts';

export const fileResolvers: Resolvers = {
  Query: { file: (_, { id }, ctx) => files.get(ctx, id) },
  Mutation: { deleteFile: (_, args, ctx) => ctx.call(deleteFile, args) },
};

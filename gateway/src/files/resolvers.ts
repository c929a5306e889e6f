import {
  attachFiles,
  createFolders,
  deleteFile,
  type Folder,
  listAttachments,
  listFiles,
  listFileVersions,
  listFolders,
  previewFile,
  readStorage,
  updateFiles,
} from '#libs/contracts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { users } from '../people/loaders.ts';
import { files, folders } from './loaders.ts';

async function ancestorsOf(ctx: Context, { folderId }: Folder): Promise<Folder[]> {
  const parent = await folders.find(ctx, folderId);
  return parent ? [...(await ancestorsOf(ctx, parent)), parent] : [];
}

export const fileResolvers: Resolvers = {
  Query: {
    file: (_, { id }, ctx) => files.get(ctx, id),
    folder: (_, { id }, ctx) => folders.get(ctx, id),
    files: (_, args, ctx) => ctx.call(listFiles, args),
    folders: (_, args, ctx) => ctx.call(listFolders, args),
    attachments: (_, { itemId }, ctx) => ctx.call(listAttachments, { itemIds: [itemId] }),
    filePreview: (_, args, ctx) => ctx.call(previewFile, args),
    fileVersions: (_, args, ctx) => ctx.call(listFileVersions, args),
    storage: (_, __, ctx) => ctx.call(readStorage, null),
  },
  Mutation: {
    deleteFile: (_, args, ctx) => ctx.call(deleteFile, args),
    createFolders: (_, args, ctx) => ctx.call(createFolders, args),
    updateFiles: (_, args, ctx) => ctx.call(updateFiles, args),
    attachFiles: (_, args, ctx) => ctx.call(attachFiles, args),
    detachFiles: (_, args, ctx) => ctx.call(attachFiles, { ...args, detach: true }),
  },
  File: { folder: ({ folderId }, _, ctx) => folders.find(ctx, folderId) },
  Folder: { ancestors: (folder, _, ctx) => ancestorsOf(ctx, folder) },
  FileVersion: { user: ({ userId }, _, ctx) => users.get(ctx, userId) },
  Change: {
    file: (change, _, ctx) => files.find(ctx, idIf('FILE', change)),
    folder: (change, _, ctx) => folders.find(ctx, idIf('FOLDER', change)),
  },
};

import {
  checkMcpServer,
  createMcpServer,
  deleteMcpServer,
  getBrowserSettings,
  listMcpServers,
  setBrowserSettings,
  setMcpAccess,
  updateMcpServer,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';

export const mcpServerResolvers: Resolvers = {
  Query: {
    mcpServers: (_, __, ctx) => ctx.call(listMcpServers, {}),
    browserSettings: (_, __, ctx) => ctx.call(getBrowserSettings, {}),
  },
  Mutation: {
    createMcpServer: (_, { input }, ctx) => ctx.call(createMcpServer, input),
    updateMcpServer: (_, { input }, ctx) => ctx.call(updateMcpServer, input),
    deleteMcpServer: (_, args, ctx) => ctx.call(deleteMcpServer, args).then(() => true),
    checkMcpServer: (_, args, ctx) => ctx.call(checkMcpServer, args),
    setMcpAccess: (_, { input }, ctx) => ctx.call(setMcpAccess, input),
    setBrowserSettings: (_, { input }, ctx) => ctx.call(setBrowserSettings, input),
  },
};

import {
  chooseSandboxProject,
  getSandboxStatus,
  getTerminalSandbox,
  listAllowedHosts,
  saveAllowedHosts,
} from '#libs/contracts';
import { projects } from '../boards/loaders.ts';
import type { Resolvers, TerminalOutput } from '../generated/resolvers.ts';
import { openTerminal, sendToTerminal } from './terminal.ts';

export const sandboxResolvers: Resolvers = {
  Query: {
    sandbox: (_, args, ctx) => ctx.call(getTerminalSandbox, args),
    sandboxHosts: (_, __, ctx) => ctx.call(listAllowedHosts, {}),
  },
  Mutation: {
    chooseSandboxFolder: (_, args, ctx) => ctx.call(chooseSandboxProject, args),
    setSandboxHosts: (_, args, ctx) => ctx.call(saveAllowedHosts, args),
    sendToTerminal: (_, args, ctx) => sendToTerminal(ctx, args),
  },
  Subscription: {
    terminal: {
      subscribe: (_, args, ctx) => openTerminal(ctx, args),
      resolve: (output: TerminalOutput) => output,
    },
  },
  Sandbox: {
    project: ({ projectId }, _, ctx) => (projectId ? projects.get(ctx, projectId) : null),
    advice: async (_, __, ctx) => (await ctx.call(getSandboxStatus, {})).advice,
  },
};

import {
  editMemory,
  eraseMemory,
  findMemory,
  listMemories,
  saveMemory,
  setLearning,
} from '#libs/contracts';
import { projects } from '../boards/loaders.ts';
import { conversations } from '../conversations/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';
import { messages } from '../search/resolvers.ts';
import { isLearning, memories, nullIfDown, recalls, taughtByRun } from './loaders.ts';

async function recalledBy(ctx: Context, runId: string) {
  const ids = (await recalls.find(ctx, runId))?.memoryIds ?? [];
  const found = await Promise.all(ids.map((id) => memories.find(ctx, id).catch(nullIfDown)));
  return found.flatMap((memory) => memory ?? []);
}

export const memoryResolvers: Resolvers = {
  Query: {
    memory: (_, args, ctx) => ctx.call(findMemory, args),
    memories: (_, args, ctx) => ctx.call(listMemories, args),
    learnsFromMe: (_, __, ctx) => isLearning(ctx, ctx.actor.userId),
  },
  Mutation: {
    createMemory: (_, { input }, ctx) => ctx.call(saveMemory, input),
    updateMemory: (_, { input }, ctx) => ctx.call(editMemory, input),
    forgetMemory: (_, args, ctx) => ctx.call(eraseMemory, args).then(() => true),
    setLearning: (_, args, ctx) => ctx.call(setLearning, args).then(() => args.on),
  },
  Memory: {
    project: ({ scope, scopeId }, _, ctx) =>
      projects.find(ctx, scope === 'PROJECT' ? scopeId : null),
    conversation: ({ scope, scopeId }, _, ctx) =>
      conversations.find(ctx, scope === 'GROUP' ? scopeId : null),
  },
  MemoryRevision: {
    user: ({ userId }, _, ctx) => users.find(ctx, userId),
    conversation: ({ conversationId }, _, ctx) => conversations.find(ctx, conversationId),
    message: ({ messageId }, _, ctx) => messages.find(ctx, messageId),
    run: ({ runId }, _, ctx) => runs.find(ctx, runId),
  },
  Run: {
    recalled: ({ id }, _, ctx) => recalledBy(ctx, id),
    learned: async ({ id }, _, ctx) =>
      (await taughtByRun(ctx, id).catch(nullIfDown))?.map(({ memory }) => memory) ?? [],
    memoryUnavailable: async ({ id }, _, ctx) =>
      (await recalls.find(ctx, id))?.unavailable ?? false,
  },
  Conversation: { learns: ({ id }, _, ctx) => isLearning(ctx, id).catch(nullIfDown) },
};

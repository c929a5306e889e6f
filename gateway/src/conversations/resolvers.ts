import { SpanKind } from '@opentelemetry/api';
import {
  createConversation,
  deleteConversation,
  editMessage,
  listConversations,
  listMessages,
  sendMessage,
  shareConversation,
  switchBranch,
  updateConversation,
} from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { files } from '../files/loaders.ts';
import type { ConversationEvent, Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';
import { conversationEvents } from './conversation-events.ts';
import { conversations } from './loaders.ts';

/** A run's trace begins where its message arrives. */
function startTrace<Result>(ctx: Context, field: string, work: () => Promise<Result>) {
  return ctx.tracing.span(`mutation ${field}`, { kind: SpanKind.SERVER, root: true }, work);
}

export const conversationResolvers: Resolvers = {
  Query: {
    conversation: (_, { id }, ctx) => conversations.get(ctx, id),
    conversations: (_, args, ctx) => ctx.call(listConversations, args),
  },
  Mutation: {
    createConversation: (_, { input }, ctx) => ctx.call(createConversation, input),
    updateConversation: (_, { input }, ctx) => ctx.call(updateConversation, input),
    shareConversation: (_, args, ctx) => ctx.call(shareConversation, args),
    deleteConversation: (_, args, ctx) => ctx.call(deleteConversation, args).then(() => true),
    sendMessage: (_, { input }, ctx) =>
      startTrace(ctx, 'sendMessage', () => ctx.call(sendMessage, input)),
    editMessage: (_, args, ctx) =>
      startTrace(ctx, 'editMessage', () => ctx.call(editMessage, args)),
    switchBranch: (_, args, ctx) => ctx.call(switchBranch, args),
  },
  Subscription: {
    conversationEvents: {
      subscribe: (_, __, ctx) => conversationEvents(ctx),
      resolve: (event: ConversationEvent) => event,
    },
  },
  Conversation: {
    owner: ({ ownerId }, _, ctx) => users.get(ctx, ownerId),
    members: ({ memberIds }, _, ctx) => memberIds.map((id) => users.get(ctx, id)),
    agents: ({ agentIds }, _, ctx) => agentIds.map((id) => agents.get(ctx, id)),
    messages: ({ id }, args, ctx) =>
      ctx.call(listMessages, { conversationId: id, newestFirst: false, ...args }),
    latestMessages: ({ id }, args, ctx) =>
      ctx.call(listMessages, { conversationId: id, newestFirst: true, ...args }),
  },
  Message: {
    user: ({ authorKind, authorId }, _, ctx) =>
      authorKind === 'PERSON' ? users.find(ctx, authorId) : null,
    agent: ({ authorKind, authorId }, _, ctx) =>
      authorKind === 'AGENT' ? agents.find(ctx, authorId) : null,
    attachments: async ({ fileIds }, _, ctx) =>
      (await Promise.all(fileIds.map((id) => files.find(ctx, id)))).filter((file) => file !== null),
    run: ({ runId }, _, ctx) => runs.find(ctx, runId),
  },
};

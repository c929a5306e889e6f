import {
  createCollectorToken,
  getDashboard,
  getTrace,
  getTraceChoices,
  hasRole,
  listCollectorTokens,
  listTraceGroups,
  listTraces,
  revokeCollectorToken,
  searchTraces,
  tracesChanged,
} from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { conversations } from '../conversations/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { rereadSignals } from '../graphql/signals.ts';
import { users } from '../people/loaders.ts';
import { runs } from '../runs/loaders.ts';

function followTraces(ctx: Context) {
  const { actor } = ctx;
  const readers = ['team', hasRole(actor, 'ADMIN') ? 'admins' : actor.userId];
  return rereadSignals(ctx, tracesChanged, ...readers.map((reader) => `${actor.teamId}.${reader}`));
}

export const traceResolvers: Resolvers = {
  Query: {
    traces: (_, args, ctx) => ctx.call(listTraces, args),
    traceGroups: (_, args, ctx) => ctx.call(listTraceGroups, args),
    trace: (_, args, ctx) => ctx.call(getTrace, args),
    traceChoices: (_, args, ctx) => ctx.call(getTraceChoices, args),
    traceDashboard: (_, args, ctx) => ctx.call(getDashboard, args),
    searchTraces: (_, args, ctx) => ctx.call(searchTraces, args),
    collectorTokens: (_, args, ctx) => ctx.call(listCollectorTokens, args),
  },
  Mutation: {
    createCollectorToken: (_, { input }, ctx) => ctx.call(createCollectorToken, input),
    revokeCollectorToken: (_, args, ctx) => ctx.call(revokeCollectorToken, args).then(() => true),
  },
  Subscription: {
    tracesChanged: { subscribe: (_, _args, ctx) => followTraces(ctx), resolve: () => true },
  },
  Trace: {
    run: ({ id, outside, timingsOnly }, _, ctx) =>
      outside || timingsOnly ? null : runs.find(ctx, id),
    agentName: async ({ agentId, agentName }, _, ctx) =>
      agentName ?? (await agents.find(ctx, agentId))?.name ?? '',
    user: ({ userId }, _, ctx) => users.get(ctx, userId),
    usage: (trace) => trace,
  },
  TraceGroup: {
    title: async ({ id }, _, ctx) => (await conversations.find(ctx, id))?.title ?? null,
    usage: (group) => group,
  },
  TraceChoices: {
    async agents({ agentIds, outsideAgents }, _, ctx) {
      const own = await Promise.all(agentIds.map((id) => agents.find(ctx, id)));
      return [
        ...own.flatMap((agent) => (agent ? { key: agent.id, name: agent.name } : [])),
        ...outsideAgents.map((name) => ({ key: name, name })),
      ];
    },
  },
  DashboardRow: { usage: (row) => row },
  CollectorToken: { user: ({ userId }, _, ctx) => users.get(ctx, userId) },
};

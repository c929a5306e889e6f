import { cancelRun, continueRun, hasEnded, listRuns, listSpans } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { changesOfRun } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';
import { approvals, pendingApprovalsOfRun } from '../tools/loaders.ts';
import { runs } from './loaders.ts';
import type { RunEvent } from './mappers.ts';
import { followRun, loggedEvents } from './run-events.ts';

export const runResolvers: Resolvers = {
  Query: {
    run: (_, { id }, ctx) => runs.get(ctx, id),
    runs: (_, args, ctx) => ctx.call(listRuns, args),
  },
  Mutation: {
    cancelRun: (_, args, ctx) => ctx.call(cancelRun, args),
    continueRun: (_, args, ctx) => ctx.call(continueRun, args),
  },
  Subscription: {
    runEvents: {
      subscribe: (_, { runId }, ctx) => followRun(ctx, runId),
      resolve: (event: RunEvent) => event,
    },
  },
  Run: {
    agent: ({ agentId }, _, ctx) => agents.get(ctx, agentId),
    user: ({ userId }, _, ctx) => users.get(ctx, userId),
    changes: ({ id }, _, ctx) => changesOfRun(ctx, id),
    pendingApprovals: ({ id, status }, _, ctx) =>
      hasEnded(status) ? [] : pendingApprovalsOfRun(ctx, id),
    spans: ({ id, stepsVisible }, _, ctx) =>
      stepsVisible ? ctx.call(listSpans, { runId: id }) : [],
    events: (run, _, ctx) => loggedEvents(ctx, run),
  },
  RunEvent: { __resolveType: ({ type }) => type },
  ApprovalRequested: { approval: ({ approvalId }, _, ctx) => approvals.get(ctx, approvalId) },
};

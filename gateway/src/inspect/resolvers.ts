import {
  compareRuns,
  exportRuns,
  getReplay,
  getRequestBody,
  getRequestParts,
  getRound,
  getRunRecord,
  listFindings,
} from '#libs/contracts';
import { changesOfRun } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { approvals } from '../tools/loaders.ts';

export const inspectResolvers: Resolvers = {
  Query: {
    runRecord: (_, args, ctx) => ctx.call(getRunRecord, args),
    compareRuns: (_, args, ctx) => ctx.call(compareRuns, args),
    exportRuns: (_, args, ctx) => ctx.call(exportRuns, args),
  },
  Run: {
    round: ({ id, stepsVisible }, { number }, ctx) =>
      stepsVisible ? ctx.call(getRound, { runId: id, number }) : null,
    findings: ({ id, stepsVisible }, _, ctx) =>
      stepsVisible ? ctx.call(listFindings, { id }) : [],
  },
  RunRecord: {
    replay: ({ id, isReplay }, _, ctx) => (isReplay ? ctx.call(getReplay, { id }) : null),
    round: ({ id }, { number }, ctx) => ctx.call(getRound, { runId: id, number }),
    findings: ({ id }, _, ctx) => ctx.call(listFindings, { id }),
  },
  Round: {
    parts: ({ runId, number }, _, ctx) => ctx.call(getRequestParts, { runId, number }),
    requestBody: ({ runId, number }, _, ctx) => ctx.call(getRequestBody, { runId, number }),
  },
  RoundCall: {
    approval: ({ approvalId }, _, ctx) => approvals.find(ctx, approvalId),
    changes: async ({ runId, round, call }, _, ctx) =>
      (await changesOfRun(ctx, runId)).filter(
        ({ toolCallId }) => toolCallId === `${round}.${call}`,
      ),
  },
};

import {
  cancelRehearsal,
  cancelReplay,
  createTestSet,
  deleteTestCase,
  deleteTestSet,
  getRehearsal,
  getReplay,
  getTestSet,
  listRehearsalResults,
  listRehearsals,
  listReplays,
  listTestCases,
  listTestSets,
  renameTestSet,
  saveTestCase,
  startRehearsal,
  startReplay,
} from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';

export const rehearseResolvers: Resolvers = {
  Query: {
    replay: (_, args, ctx) => ctx.call(getReplay, args),
    testSets: (_, __, ctx) => ctx.call(listTestSets, {}),
    testSet: (_, args, ctx) => ctx.call(getTestSet, args),
    rehearsal: (_, args, ctx) => ctx.call(getRehearsal, args),
  },
  Mutation: {
    startReplay: (_, { input }, ctx) => ctx.call(startReplay, input),
    cancelReplay: (_, args, ctx) => ctx.call(cancelReplay, args),
    createTestSet: (_, args, ctx) => ctx.call(createTestSet, args),
    renameTestSet: (_, args, ctx) => ctx.call(renameTestSet, args),
    deleteTestSet: (_, args, ctx) => ctx.call(deleteTestSet, args).then(() => true),
    saveTestCase: (_, { input }, ctx) => ctx.call(saveTestCase, input),
    deleteTestCase: (_, args, ctx) => ctx.call(deleteTestCase, args).then(() => true),
    startRehearsal: (_, { input }, ctx) => ctx.call(startRehearsal, input),
    cancelRehearsal: (_, args, ctx) => ctx.call(cancelRehearsal, args),
  },
  Run: { replays: ({ id }, _, ctx) => ctx.call(listReplays, { runId: id }) },
  Replay: { user: ({ userId }, _, ctx) => users.get(ctx, userId) },
  TestSet: {
    cases: ({ id }, _, ctx) => ctx.call(listTestCases, { id }),
    rehearsals: ({ id }, _, ctx) => ctx.call(listRehearsals, { id }),
  },
  Rehearsal: { results: ({ id }, _, ctx) => ctx.call(listRehearsalResults, { id }) },
};

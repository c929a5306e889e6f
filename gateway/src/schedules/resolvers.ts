import { listSchedules, notFound, previewTiming, saveSchedules } from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers, UpdateScheduleInput } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { runs } from '../runs/loaders.ts';
import { firingsOfSchedule, schedules } from './loaders.ts';

async function save(ctx: Context, input: Partial<UpdateScheduleInput> & { runNow?: true }) {
  const { timing, ...rest } = input;
  const [saved] = await ctx.call(saveSchedules, { schedules: [{ ...rest, ...timing }] });
  if (!saved) throw notFound('schedule');
  return saved;
}

export const scheduleResolvers: Resolvers = {
  Query: {
    schedule: (_, { id }, ctx) => schedules.get(ctx, id),
    schedules: (_, args, ctx) => ctx.call(listSchedules, args),
    scheduleTimes: (_, { timing }, ctx) => ctx.call(previewTiming, timing),
  },
  Mutation: {
    createSchedule: (_, { input }, ctx) => save(ctx, input),
    updateSchedule: (_, { input }, ctx) => save(ctx, input),
    runSchedule: (_, { id }, ctx) => save(ctx, { id, runNow: true }),
  },
  Schedule: {
    agent: ({ agentId }, _, ctx) => agents.find(ctx, agentId),
    firings: ({ id }, _, ctx) => firingsOfSchedule(ctx, id),
  },
  Firing: {
    run: ({ id, outcome }, _, ctx) => (outcome === 'STARTED' ? runs.find(ctx, id) : null),
  },
  Change: { schedule: (change, _, ctx) => schedules.find(ctx, idIf('SCHEDULE', change)) },
};

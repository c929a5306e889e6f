import {
  createSkill,
  deleteSkill,
  enableSkill,
  getSkill,
  importSkills,
  listSkills,
  listSkillVersions,
  readSkill,
  readSkillFile,
  updateSkill,
} from '#libs/contracts';
import { agents } from '../agents/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { users } from '../people/loaders.ts';

export const skillResolvers: Resolvers = {
  Query: {
    skills: (_, __, ctx) => ctx.call(listSkills, {}),
    skill: (_, args, ctx) => ctx.call(getSkill, args),
  },
  Mutation: {
    createSkill: (_, { input }, ctx) => ctx.call(createSkill, input),
    updateSkill: (_, { input }, ctx) => ctx.call(updateSkill, input),
    deleteSkill: (_, args, ctx) => ctx.call(deleteSkill, args).then(() => true),
    enableSkill: (_, { input }, ctx) => ctx.call(enableSkill, input),
    importSkills: (_, { input }, ctx) => ctx.call(importSkills, input),
  },
  Skill: {
    owner: ({ ownerId }, _, ctx) => users.find(ctx, ownerId),
    content: ({ id }, args, ctx) => ctx.call(readSkill, { id, ...args }),
    fileText: ({ id }, args, ctx) => ctx.call(readSkillFile, { id, ...args }),
    versions: ({ id }, _, ctx) => ctx.call(listSkillVersions, { id }),
  },
  SkillVersion: {
    user: ({ userId }, _, ctx) => users.find(ctx, userId),
    agent: ({ agentId }, _, ctx) => agents.find(ctx, agentId),
  },
};

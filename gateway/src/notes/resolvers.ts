import { createNote, getNoteVersion, listNotes, saveNote, updateNote } from '#libs/contracts';
import { idIf } from '../changes/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import type { Context } from '../graphql/context.ts';
import { users } from '../people/loaders.ts';
import { notes } from './loaders.ts';
import { peopleOn } from './presence.ts';

export const noteResolvers: Resolvers = {
  Query: {
    note: (_, { id }, ctx) => notes.get(ctx, id),
    notes: (_, args, ctx) => ctx.call(listNotes, args),
    noteVersion: (_, { changeId }, ctx) => ctx.call(getNoteVersion, { id: changeId }),
  },
  Mutation: {
    createNote: (_, { input }, ctx) => ctx.call(createNote, input),
    updateNote: (_, { input }, ctx) => ctx.call(updateNote, input),
    saveNote: (_, { input }, ctx) => ctx.call(saveNote, input),
  },
  Subscription: {
    notePresence: {
      subscribe: async (_, { id }, ctx) => peopleOn(ctx, (await notes.get(ctx, id)).id),
      async resolve(userIds: string[], { id }: { id: string }, ctx: Context) {
        // The caller may have lost sight of the note since subscribing.
        await notes.get(ctx, id);
        return Promise.all(userIds.map((userId) => users.get(ctx, userId)));
      },
    },
  },
  Note: { markdown: async ({ id }, _, ctx) => (await notes.get(ctx, id)).markdown },
  Change: { note: (change, _, ctx) => notes.find(ctx, idIf('NOTE', change)) },
};

import { getMemories, getRunRecalls, hasCode, listNotLearning, listTaught } from '#libs/contracts';
import { listLoader } from '../graphql/list-loader.ts';
import { loader, loaderById } from '../graphql/loader.ts';

export const memories = loaderById(getMemories, 'memory');
export const recalls = loaderById(getRunRecalls, 'run');

export const taughtByRun = listLoader(
  (ctx, runIds) => ctx.call(listTaught, { runIds }),
  ({ runId }) => runId,
);

/** The key is the caller's id, or a conversation's. */
export const isLearning = loader(async (ctx, ids) => {
  const off = await ctx.call(listNotLearning, { ids });
  return ids.map((id) => !off.includes(id));
});

/** A chat is still read while memory is down. */
export function nullIfDown(error: unknown): null {
  if (hasCode(error, 'UNAVAILABLE')) return null;
  throw error;
}

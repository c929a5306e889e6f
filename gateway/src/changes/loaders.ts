import { listRunChanges } from '#libs/contracts';
import { listLoader } from '../graphql/list-loader.ts';

export const changesOfRun = listLoader(
  (ctx, runIds) => ctx.call(listRunChanges, { runIds }),
  (change) => change.runId,
);

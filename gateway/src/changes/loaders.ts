import { type Change, type EntityType, getItems, listRunChanges } from '#libs/contracts';
import { listLoader } from '../graphql/list-loader.ts';
import { loaderById } from '../graphql/loader.ts';

export const items = loaderById(getItems, 'item');

/** The id of a change's item, if it is of this kind. */
export const idIf = (type: EntityType, change: Change) =>
  change.entityType === type ? change.entityId : null;

export const changesOfRun = listLoader(
  (ctx, runIds) => ctx.call(listRunChanges, { runIds }),
  (change) => change.runId,
);

import {
  getCards,
  getColumns,
  getComments,
  getProgress,
  getProjects,
  listCards,
  listColumns,
  listComments,
} from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { listLoader } from '../graphql/list-loader.ts';
import { type Loader, loader, loaderById } from '../graphql/loader.ts';

export const projects = loaderById(getProjects, 'project');
export const columns = loaderById(getColumns, 'column');
export const cards = loaderById(getCards, 'card');
export const comments = loaderById(getComments, 'comment');
export const progress = loaderById(getProgress, 'project');

export const columnsOfProject = listLoader(
  (ctx, projectIds) => ctx.call(listColumns, { projectIds }),
  (column) => column.projectId,
);

type Page = { first?: number | null; after?: string | null };

/** For a page of each parent's children. Parents that ask for the same page share a call. */
function pageLoader<Value>(batch: (ctx: Context, ids: string[], page: Page) => Promise<Value[]>) {
  const byContext = new WeakMap<Context, Map<string, Loader<Value>>>();
  return (ctx: Context, parentId: string, page: Page) => {
    const byPage = byContext.get(ctx) ?? new Map<string, Loader<Value>>();
    const key = JSON.stringify(page);
    const load = byPage.get(key) ?? loader((_, ids) => batch(ctx, ids, page));
    byContext.set(ctx, byPage.set(key, load));
    return load(ctx, parentId);
  };
}

export const cardsOfProject = pageLoader((ctx, projectIds, page) =>
  ctx.call(listCards, { ...page, projectIds }),
);

export const commentsOfCard = pageLoader((ctx, cardIds, page) =>
  ctx.call(listComments, { ...page, cardIds }),
);

import {
  getCards,
  getColumns,
  getProjects,
  listCards,
  listColumns,
  type Output,
} from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { listLoader } from '../graphql/list-loader.ts';
import { type Loader, loader, loaderById } from '../graphql/loader.ts';

export const projects = loaderById(getProjects, 'project');
export const columns = loaderById(getColumns, 'column');
export const cards = loaderById(getCards, 'card');

export const columnsOfProject = listLoader(
  (ctx, projectIds) => ctx.call(listColumns, { projectIds }),
  (column) => column.projectId,
);

type Page = { first?: number | null; after?: string | null };
type PageLoader = Loader<Output<typeof listCards>[number]>;
const pageLoaders = new WeakMap<Context, Map<string, PageLoader>>();

/** Projects that ask for the same page share a call. */
export function cardsOfProject(ctx: Context, projectId: string, page: Page) {
  const byPage = pageLoaders.get(ctx) ?? new Map<string, PageLoader>();
  const key = JSON.stringify(page);
  const load =
    byPage.get(key) ?? loader((_, projectIds) => ctx.call(listCards, { ...page, projectIds }));
  pageLoaders.set(ctx, byPage.set(key, load));
  return load(ctx, projectId);
}

import type { Context } from './context.ts';
import { type Loader, loader } from './loader.ts';

/** For an operation that gives the children of many parents in one list. Each keeps their order. */
export function listLoader<Value>(
  batch: (ctx: Context, parentIds: string[]) => Promise<Value[]>,
  parentIdOf: (value: Value) => string | null,
): Loader<Value[]> {
  return loader(async (ctx, parentIds) => {
    const byParent = Map.groupBy(await batch(ctx, parentIds), parentIdOf);
    return parentIds.map((id) => byParent.get(id) ?? []);
  });
}

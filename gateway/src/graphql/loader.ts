import DataLoader from 'dataloader';
import type { z } from 'zod';
import { type byIds, notFound, type Operation } from '#libs/contracts';
import type { Context } from './context.ts';

const MAX_BATCH_SIZE = 500;

export type Loader<Value> = (ctx: Context, key: string) => Promise<Value>;

/** Batches and caches within one context. `batch` gives a value for each key, in their order. */
export function loader<Value>(
  batch: (ctx: Context, keys: string[]) => Promise<Value[]>,
): Loader<Value> {
  const byScope = new WeakMap<object, DataLoader<string, Value>>();
  return (ctx, key) => {
    const batching =
      byScope.get(ctx.cacheScope) ??
      new DataLoader((keys) => batch(ctx, [...keys]), { maxBatchSize: MAX_BATCH_SIZE });
    byScope.set(ctx.cacheScope, batching);
    return batching.load(key);
  };
}

/** For an operation that takes `byIds`. `find` gives null where `get` is NOT_FOUND. */
export function loaderById<Value extends { id: string }>(
  operation: Operation<typeof byIds, z.ZodType<Value[]>>,
  what: string,
) {
  const load = loader(async (ctx, keys) => {
    // A malformed id names nothing, and must not fail the others in its batch.
    const ids = keys.filter((key) => operation.input.safeParse({ ids: [key] }).success);
    const found = new Map((await ctx.call(operation, { ids })).map((value) => [value.id, value]));
    return keys.map((key) => found.get(key.toLowerCase()) ?? null);
  });
  return {
    find: async (ctx: Context, id: string | null | undefined) => (id ? load(ctx, id) : null),
    async get(ctx: Context, id: string): Promise<Value> {
      const value = await load(ctx, id);
      if (!value) throw notFound(what);
      return value;
    },
  };
}

import DataLoader from 'dataloader';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { type ItemFragment, ItemsDocument } from '../generated/graphql.ts';
import { refresh, useLoad } from '../live/use-load.ts';

const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const MAX_BATCH_SIZE = 500;
const REFRESH_PAUSE_MS = 300;

export const isId = (value: unknown): value is string =>
  typeof value === 'string' && ID.test(value);

const items = new DataLoader<string, ItemFragment | null>(
  async (keys) => {
    const ids = [...new Set(keys)].filter(isId);
    const found = new Map(
      (await query(ItemsDocument, { ids })).items.map((item) => [item.id, item]),
    );
    return keys.map((id) => found.get(id) ?? null);
  },
  { cache: false, maxBatchSize: MAX_BATCH_SIZE, batchScheduleFn: (send) => setTimeout(send) },
);

/** An item of any kind, kept up to date. Null if it is gone or hidden. All on show share a request. */
export function useItem(id: string) {
  return useLoad(
    `items/${id}`,
    useCallback(() => items.load(id), [id]),
  );
}

let waiting: ReturnType<typeof setTimeout> | undefined;

/** Reads again the chips, links, activity and trash on show, once for a burst of changes. */
export function refreshItems(): void {
  waiting ??= setTimeout(() => {
    waiting = undefined;
    refresh('items');
  }, REFRESH_PAUSE_MS);
}

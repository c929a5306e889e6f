import { useMemo, useState } from 'react';
import type { Entry } from './entries.ts';

export type Selection = ReturnType<typeof useSelection>;

/** Of the entries on show, so that nothing hidden by the filter is ever moved or deleted. */
export function useSelection(shown: Entry[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const [lastId, setLastId] = useState<string>();
  const entries = useMemo(() => shown.filter(({ id }) => ids.has(id)), [shown, ids]);
  return {
    entries,
    has: ({ id }: Entry) => ids.has(id),
    set: (chosen: Entry[]) => setIds(new Set(chosen.map(({ id }) => id))),
    /** With `isRange`, also all between it and the one toggled last. */
    toggle(entry: Entry, isRange: boolean) {
      const to = shown.indexOf(entry);
      const last = isRange ? shown.findIndex(({ id }) => id === lastId) : -1;
      const from = last < 0 ? to : last;
      const next = new Set(ids);
      for (const { id } of shown.slice(Math.min(from, to), Math.max(from, to) + 1)) {
        if (ids.has(entry.id)) next.delete(id);
        else next.add(id);
      }
      setIds(next);
      setLastId(entry.id);
    },
  };
}

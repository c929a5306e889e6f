import type { Fields } from '#libs/storage';
import { fieldsOf } from '../changes/items.ts';
import type { AnyKind, Item } from '../changes/kind.ts';
import type { StoredChange } from '../changes/records.ts';

/** One field of a change that is not among those being reverted. The values are digests. */
export type Touch = { seq: number; subject: string; field: string; before: string; after: string };

/** What became of one change: the fields that go back, and those that stay. */
export type Verdict = { change: StoredChange; reverted: string[]; kept: string[] };

/**
 * The fields that others have changed since. An edit or run that left a field as it found it, as
 * one that was undone does, has not changed it.
 */
export function changedSince(touches: Touch[], seq: number): Set<string> {
  const later = touches.filter((touch) => touch.seq > seq);
  const runs = Map.groupBy(later, ({ subject, field }) => `${subject} ${field}`).values();
  return new Set(
    runs.flatMap(([first, ...rest]) =>
      first && first.before !== (rest.at(-1) ?? first).after ? [first.field] : [],
    ),
  );
}

/** Walks back through an item's changes, and gives the values that it should end with. */
export function rewind(kind: AnyKind, item: Item, changes: StoredChange[], touches: Touch[]) {
  const values = fieldsOf(kind, item);
  const patch: Fields = {};
  const taken = new Set<string>();
  const verdicts = changes.toReversed().map((change): Verdict => {
    for (const field of changedSince(touches, change.seq)) taken.add(field);
    const moved = kind.placing.some((field) => field in change.fields);
    const place = moved ? kind.placing.concat(kind.followsPlace ?? []) : kind.placing;
    if (place.some((field) => taken.has(field))) place.forEach((field) => taken.add(field));
    const verdict: Verdict = { change, reverted: [], kept: [] };
    for (const [field, { before, after }] of Object.entries(change.fields)) {
      const value = taken.has(field) ? merged(kind, field, after, values[field], before) : before;
      if (value !== undefined) patch[field] = values[field] = value;
      verdict[value === undefined ? 'kept' : 'reverted'].push(field);
    }
    return verdict;
  });
  return { patch, verdicts };
}

function merged(kind: AnyKind, field: string, base: unknown, now: unknown, wanted: unknown) {
  if (typeof base !== 'string' || typeof now !== 'string' || typeof wanted !== 'string') {
    return undefined;
  }
  return kind.merge?.[field]?.(base, now, wanted) ?? undefined;
}

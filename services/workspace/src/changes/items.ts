import { isDeepStrictEqual } from 'node:util';
import type { ChangeAction } from '#libs/contracts';
import { changedFields, type ChangeLog, type Fields } from '#libs/storage';
import type { Item, Kind, Work } from './kind.ts';
import { storeReferences } from './references.ts';

export type { Item, Kind, Work };

/** A field that is undefined stays as it is. */
export type Revision<T> = { item: T; patch: Partial<T>; incidental?: boolean };

export async function createItems<T extends Item>(
  work: Work,
  kind: Kind<T, string>,
  items: T[],
  { incidental = false } = {},
): Promise<void> {
  await kind.put(work, items);
  await storeReferences(
    work,
    kind,
    items.map((after) => ({ after })),
  );
  for (const item of items) {
    work.log.record({ ...describe(kind, item), action: 'CREATED', before: null, incidental });
  }
}

/**
 * Changes a locked item, with any others that must change with it. One whose logged fields stay
 * the same is neither stored nor recorded.
 */
export async function reviseItem<T extends Item>(
  work: Work,
  kind: Kind<T, string>,
  revision: Revision<T>,
  others: Revision<T>[] = [],
): Promise<T> {
  const [revised = revision.item] = await reviseItems(work, kind, [revision, ...others]);
  return revised;
}

/** The same for a batch, in which no item comes twice. Gives each as it is afterwards. */
export async function reviseItems<T extends Item>(
  work: Work,
  kind: Kind<T, string>,
  revisions: Revision<T>[],
): Promise<T[]> {
  const versions = revisions.map((revision) => ({
    before: revision.item,
    after: apply(work.log, kind, revision) ?? revision.item,
  }));
  const changed = versions.filter(({ before, after }) => after !== before);
  if (changed.length > 0)
    await kind.put(
      work,
      changed.map(({ after }) => after),
    );
  await storeReferences(work, kind, changed);
  return versions.map(({ after }) => after);
}

/** Revises a locked item of any kind, with whatever its kind adds or refuses. */
export async function settleItem<T extends Item>(
  work: Work,
  kind: Kind<T, string>,
  revision: Revision<T>,
): Promise<T> {
  const { item, patch } = revision;
  const next = { ...item, ...patch };
  if (isDeepStrictEqual(fieldsOf(kind, next), fieldsOf(kind, item))) return item;
  const further = await kind.settle?.(work, next, item);
  return reviseItem(work, kind, { ...revision, patch: { ...patch, ...further } });
}

function apply<T extends Item>(
  log: ChangeLog,
  kind: Kind<T, string>,
  revision: Revision<T>,
): T | null {
  const { item, patch, incidental } = revision;
  const given = Object.fromEntries(
    Object.entries(patch).filter(([, value]) => value !== undefined),
  );
  const next: T = { ...item, ...given, version: item.version + 1 };
  const before = fieldsOf(kind, item);
  const names = Object.keys(changedFields(before, fieldsOf(kind, next)));
  if (names.length === 0) return null;
  log.record({ ...describe(kind, next), action: actionOf(kind, next, names), before, incidental });
  return next;
}

function actionOf<T extends Item>(kind: Kind<T, string>, next: T, names: string[]): ChangeAction {
  if (names.includes('deletedAt')) return next.deletedAt ? 'DELETED' : 'RESTORED';
  return names.every((name) => kind.placing.includes(name)) ? 'MOVED' : 'UPDATED';
}

/** What the change log follows of an item. */
export function fieldsOf<T extends Item>(kind: Kind<T, string>, item: T): Fields {
  const all: Fields = item;
  const fields = Object.fromEntries(kind.logged.map((name) => [name, all[name]]));
  return { ...fields, deletedAt: item.deletedAt };
}

function describe<T extends Item>(kind: Kind<T, string>, item: T) {
  return {
    entityType: kind.entityType,
    entityId: item.id,
    scopeId: kind.scopeOf(item),
    label: kind.labelOf(item),
    version: item.version,
    after: fieldsOf(kind, item),
  };
}

import type { Actor, ChangeAction, EntityType } from '#libs/contracts';
import { changedFields, type ChangeLog, type Fields, type RawSql } from '#libs/storage';

/** A write under way. */
export type Work<Tx extends RawSql = RawSql> = { tx: Tx; log: ChangeLog; actor: Actor };

/** Anything in the workspace that has versions and a trash, as JSON values. */
export type Item = { id: string; version: number; deletedAt: string | null };

/** How one kind of item is stored and logged. */
export type Kind<T extends Item> = {
  entityType: EntityType;
  /** The fields that the change log follows, besides `deletedAt`. */
  logged: (keyof T & string)[];
  /** Those of them that only say where it stands. */
  placing: string[];
  labelOf(item: T): string;
  scopeOf(item: T): string | null;
  /** Inserts or replaces the rows, in one statement. */
  put(work: Work, items: T[]): Promise<unknown>;
};

/** A field that is undefined stays as it is. */
export type Revision<T> = { item: T; patch: Partial<T>; incidental?: boolean };

export async function createItems<T extends Item>(
  work: Work,
  kind: Kind<T>,
  items: T[],
  { incidental = false } = {},
): Promise<void> {
  await kind.put(work, items);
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
  kind: Kind<T>,
  revision: Revision<T>,
  others: Revision<T>[] = [],
): Promise<T> {
  const revised = apply(work.log, kind, revision);
  const changed = [revised, ...others.map((other) => apply(work.log, kind, other))].filter(
    (item) => item !== null,
  );
  if (changed.length > 0) await kind.put(work, changed);
  return revised ?? revision.item;
}

function apply<T extends Item>(log: ChangeLog, kind: Kind<T>, revision: Revision<T>): T | null {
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

function actionOf<T extends Item>(kind: Kind<T>, next: T, names: string[]): ChangeAction {
  if (names.includes('deletedAt')) return next.deletedAt ? 'DELETED' : 'RESTORED';
  return names.every((name) => kind.placing.includes(name)) ? 'MOVED' : 'UPDATED';
}

function fieldsOf<T extends Item>(kind: Kind<T>, item: T): Fields {
  const fields = Object.fromEntries(kind.logged.map((name) => [name, item[name]]));
  return { ...fields, deletedAt: item.deletedAt };
}

function describe<T extends Item>(kind: Kind<T>, item: T) {
  return {
    entityType: kind.entityType,
    entityId: item.id,
    scopeId: kind.scopeOf(item),
    label: kind.labelOf(item),
    version: item.version,
    after: fieldsOf(kind, item),
  };
}

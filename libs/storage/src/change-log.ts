import { isDeepStrictEqual } from 'node:util';
import { v7 as newId } from 'uuid';
import type { ChangeAction } from '#libs/contracts';

/** An item's fields as JSON values. */
export type Fields = Record<string, unknown>;
export type FieldChanges = Record<string, { before: unknown; after: unknown }>;

export type ChangeDraft = {
  entityType: string;
  entityId: string;
  /** What access to the item hangs on, such as its project. */
  scopeId: string | null;
  action: ChangeAction;
  /** The item's title or name. */
  label: string;
  /** The item's version after the change. */
  version: number;
  /** It only follows from another change, as when a card makes room for one that moved. */
  incidental?: boolean;
  /** Null for an item that is new. */
  before: Fields | null;
  after: Fields;
};

export type ChangeRecord = Omit<ChangeDraft, 'before' | 'after'> & {
  id: string;
  fields: FieldChanges;
};

/** The changes of one transaction, stored with it when it commits. */
export class ChangeLog {
  readonly records: ChangeRecord[] = [];

  /** Keeps only the fields that differ. */
  record({ before, after, ...change }: ChangeDraft): void {
    this.records.push({ ...change, id: newId(), fields: changedFields(before ?? {}, after) });
  }
}

export function changedFields(before: Fields, after: Fields): FieldChanges {
  const changes: FieldChanges = {};
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const change = { before: before[name] ?? null, after: after[name] ?? null };
    if (!isDeepStrictEqual(change.before, change.after)) changes[name] = change;
  }
  return changes;
}

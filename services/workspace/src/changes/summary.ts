import type { Change } from '#libs/contracts';

const VERBS = { CREATED: 'Created', MOVED: 'Moved', DELETED: 'Deleted', RESTORED: 'Restored' };
const FIELD_WORDS = new Map([
  ['dueOn', 'due day'],
  ['columnId', 'column'],
  ['memberIds', 'members'],
]);
const list = new Intl.ListFormat('en-GB');

/** A change in one English sentence. */
export function summarise({ entityType, action, label, fields }: Omit<Change, 'summary'>): string {
  const item = `${entityType.toLowerCase()} "${label}"`;
  if (action !== 'UPDATED') return `${VERBS[action]} ${item}.`;
  return `Changed the ${list.format(fields.map((name) => FIELD_WORDS.get(name) ?? name))} of ${item}.`;
}

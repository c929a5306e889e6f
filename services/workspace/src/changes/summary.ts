import type { Change } from '#libs/contracts';

const VERBS = { CREATED: 'Created', MOVED: 'Moved', DELETED: 'Deleted', RESTORED: 'Restored' };
const list = new Intl.ListFormat('en-GB');

/** `memberIds` is "members", and `dueOn` is "due day". */
function inWords(field: string): string {
  const name = field.replace(/Id(s?)$/, '$1').replace(/On$/, 'Day');
  return name.replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** A change in one English sentence. */
export function summarise({ entityType, action, label, fields }: Omit<Change, 'summary'>): string {
  if (entityType === 'LINK') return `${action === 'DELETED' ? 'Unlinked' : 'Linked'} ${label}.`;
  const item = `${entityType.toLowerCase().replaceAll('_', ' ')} "${label}"`;
  if (action !== 'UPDATED') return `${VERBS[action]} ${item}.`;
  return `Changed the ${list.format(fields.map(inWords))} of ${item}.`;
}

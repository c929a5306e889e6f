import { query } from '../api/client.ts';
import { UnreadCountDocument } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { t } from './strings.ts';

const MAX_SHOWN = 99;

async function loadUnreadCount() {
  return (await query(UnreadCountDocument, {})).inbox.unreadCount;
}

export function UnreadCount() {
  const count = useLoad('inbox', loadUnreadCount).data;
  if (!count) return null;
  return (
    <span
      role="img"
      aria-label={t('unreadCount', { count })}
      className="ml-auto min-w-5 rounded-sm bg-selected px-1 text-center text-xs leading-5 text-ink tabular-nums"
    >
      {count > MAX_SHOWN ? `${MAX_SHOWN}+` : count}
    </span>
  );
}

import { useEffect } from 'react';
import { client } from '../api/client.ts';
import { listen } from '../api/listen.ts';
import { refreshCalendar } from '../calendar/calendar-data.ts';
import {
  ConversationEventsDocument,
  InboxChangedDocument,
  WorkspaceEventsDocument,
} from '../generated/graphql.ts';
import { refreshItems } from '../items/item-data.ts';
import { refresh } from './use-load.ts';
import { applyChange } from './workspace.ts';

/** Each query reports its own failure, where it is on show. */
function refetch(include: 'active' | string[]): void {
  client.refetchQueries({ include }).catch(() => undefined);
}

/** With an empty id, every chat on show. */
export function refreshChat(id: string): void {
  refresh('chats', 'memories', `chat:${id}`);
}

/** Keeps everything on show up to date. Every subscription starts by saying that all is stale. */
export function useLiveUpdates(): void {
  useEffect(
    () =>
      listen(
        WorkspaceEventsDocument,
        {},
        {
          onData: ({ workspaceEvents: { stale, changes } }) => {
            changes.forEach(applyChange);
            refreshCalendar(changes);
            // The inbox hides what is in the trash.
            if (changes.some(({ action }) => action === 'DELETED' || action === 'RESTORED'))
              refresh('inbox');
            if (!stale) return refreshItems();
            refresh();
            refetch('active');
          },
          // The session may have ended, and reading the viewer is what finds that out.
          onEnd: () => refetch(['Viewer']),
        },
      ),
    [],
  );
  useEffect(
    () =>
      listen(
        ConversationEventsDocument,
        {},
        {
          onData: ({ conversationEvents: { conversationId } }) => refreshChat(conversationId ?? ''),
        },
      ),
    [],
  );
  useEffect(
    () => listen(InboxChangedDocument, {}, { onData: () => refresh('inbox', 'schedules') }),
    [],
  );
}

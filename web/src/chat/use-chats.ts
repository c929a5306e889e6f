import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { ChatsDocument, type ChatSummaryFragment } from '../generated/graphql.ts';
import { usePages } from '../live/use-load.ts';
import { common } from '../ui/strings.ts';

export function useChats(archived = false) {
  return usePages(
    'chats',
    useCallback(
      async (after: string | null) =>
        (await query(ChatsDocument, { archived, after })).conversations,
      [archived],
    ),
  );
}

export function chatTitle({ title }: { title: string }): string {
  return title || common('untitledChat');
}

/** Its starter erases a chat, but in a chat platform's group only the last one to leave does. */
export function erasesChat({ isGroup, members, owner }: ChatSummaryFragment, userId: string) {
  return isGroup ? members.length === 1 : owner.id === userId;
}

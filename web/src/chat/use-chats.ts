import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { ChatsDocument } from '../generated/graphql.ts';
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

import { useSearch } from '@tanstack/react-router';
import { useCallback, useEffect } from 'react';
import { mutate, query } from '../api/client.ts';
import { NEW_CHAT } from '../frame/frame-state.ts';
import {
  ChatDocument,
  CreateChatDocument,
  MessagesDocument,
  SendMessageDocument,
  UpdateChatDocument,
  type CreateConversationInput,
  type SendMessageInput,
  type UpdateConversationInput,
} from '../generated/graphql.ts';
import { refreshChat } from '../live/use-live-updates.ts';
import { useLoad, usePages } from '../live/use-load.ts';

/** Its data is null for a chat that has yet to start. */
export function useChat(id: string) {
  return useLoad(
    `chat:${id}`,
    useCallback(
      async () => (id === NEW_CHAT ? null : (await query(ChatDocument, { id })).conversation),
      [id],
    ),
  );
}

/** Newest first. */
export function useMessages(id: string) {
  const readPage = useCallback(
    async (after: string | null) =>
      id === NEW_CHAT
        ? { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } }
        : (await query(MessagesDocument, { id, after })).conversation.latestMessages,
    [id],
  );
  const pages = usePages(`chat:${id}`, readPage);
  const { data, showTwiceAsMany } = pages;
  // A link to one message reads back as far as that.
  const soughtId = useSearch({ from: '/app' }).message;
  const isSeeking = soughtId && data?.hasMore && !data.nodes.some((node) => node.id === soughtId);
  const soughtAmong = isSeeking ? data.nodes.length : 0;
  useEffect(() => {
    if (soughtAmong > 0) showTwiceAsMany();
  }, [soughtAmong, showTwiceAsMany]);
  return pages;
}

export async function createChat(input: Omit<CreateConversationInput, 'title'>): Promise<string> {
  return (await mutate(CreateChatDocument, { input: { title: '', ...input } })).createConversation
    .id;
}

export async function updateChat(input: UpdateConversationInput & { id: string }): Promise<void> {
  await mutate(UpdateChatDocument, { input });
  refreshChat(input.id);
}

/** Gives the id of the chat that the message went to. */
export async function sendMessage(input: SendMessageInput): Promise<string> {
  const { id } = (await mutate(SendMessageDocument, { input })).sendMessage.conversation;
  refreshChat(id);
  return id;
}

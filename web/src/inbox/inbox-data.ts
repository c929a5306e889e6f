import { useCallback } from 'react';
import { mutate, query } from '../api/client.ts';
import {
  InboxDocument,
  UpdateInboxDocument,
  type NotificationKind,
  type UpdateInboxInput,
} from '../generated/graphql.ts';
import { refresh, usePages } from '../live/use-load.ts';

export const filterNames = ['all', 'waiting', 'people', 'reminders', 'results'] as const;
export type Filter = (typeof filterNames)[number];

const kindsOf: Record<Filter, NotificationKind[] | null> = {
  all: null,
  waiting: ['APPROVAL', 'QUESTION'],
  people: ['MENTION', 'ASSIGNMENT', 'INVITATION'],
  reminders: ['REMINDER'],
  results: ['RESULT', 'FAILURE'],
};

export function useInbox(filter: Filter) {
  return usePages(
    'inbox',
    useCallback(
      async (after: string | null) =>
        (await query(InboxDocument, { kinds: kindsOf[filter], after })).inbox,
      [filter],
    ),
  );
}

export async function updateInbox(input: UpdateInboxInput): Promise<void> {
  await mutate(UpdateInboxDocument, { input });
  refresh('inbox');
}

import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { SandboxDocument } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';

export const SANDBOX = 'sandbox';

/** A chat's sandbox or, with no id, the person's own. */
export function useSandbox(conversationId?: string) {
  const load = useCallback(
    async () => (await query(SandboxDocument, { conversationId })).sandbox,
    [conversationId],
  );
  return useLoad(SANDBOX, load);
}

import { useCallback, useEffect } from 'react';
import { query } from '../api/client.ts';
import { ChatDeliveriesDocument, type ChatSummaryFragment } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';
import { followChannels } from './channel-data.ts';
import { platformName } from './platform-names.ts';
import { t } from './strings.ts';

/** By run. They are read apart from the messages, which so never wait for im-gateway. */
export function useDeliveries(chat: ChatSummaryFragment | null | undefined) {
  const id = chat?.platform ? chat.id : null;
  useEffect(() => (id ? followChannels(`deliveries:${id}`) : undefined), [id]);
  const load = useCallback(async () => {
    const runs = id ? (await query(ChatDeliveriesDocument, { id })).runs.nodes : [];
    return new Map(runs.map((run) => [run.id, run.delivery]));
  }, [id]);
  return useLoad(`deliveries:${id}`, load).data;
}

/** Says what writing here does, in a conversation from a chat platform. */
export function MirrorNote({ platform, isGroup }: ChatSummaryFragment) {
  const name = platformName(platform);
  if (!name) return null;
  return (
    <p className="px-1 text-xs text-muted">{t(isGroup ? 'groupNote' : 'directNote', { name })}</p>
  );
}

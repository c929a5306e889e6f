import { useEffect } from 'react';
import { query } from '../api/client.ts';
import { listen } from '../api/listen.ts';
import {
  ChannelDetailsDocument,
  ChannelsChangedDocument,
  ChannelsDocument,
} from '../generated/graphql.ts';
import { refresh, useLoad } from '../live/use-load.ts';

/** Reads a topic again whenever a channel, an account or a delivery changes. */
export function followChannels(topic: string): () => void {
  return listen(ChannelsChangedDocument, {}, { onData: () => refresh(topic) });
}

const readChannels = () => query(ChannelsDocument, {});
const readDetails = () => query(ChannelDetailsDocument, {});

export function useChannels() {
  useEffect(() => followChannels('channels'), []);
  return useLoad('channels', readChannels);
}

export function useChannelDetails() {
  useEffect(() => followChannels('channels'), []);
  return useLoad('channels/details', readDetails);
}

/** Waits for a write, then reads the channels on show again. */
export async function refreshAfter<Result>(write: Promise<Result>): Promise<Result> {
  const result = await write;
  refresh('channels');
  return result;
}

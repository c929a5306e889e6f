import {
  findDeliveries,
  hasCode,
  listChannelGroups,
  listChannels,
  listLinkedAccounts,
  notFound,
} from '#libs/contracts';
import type { Context } from '../graphql/context.ts';
import { listLoader } from '../graphql/list-loader.ts';
import { loader } from '../graphql/loader.ts';

const channels = loader(async (ctx, ids) => {
  const all = await ctx.call(listChannels, {});
  return ids.map((id) => all.find((channel) => channel.id === id));
});

export async function channelById(ctx: Context, id: string) {
  const channel = await channels(ctx, id);
  if (!channel) throw notFound('channel');
  return channel;
}

export const groupsOfChannel = listLoader(
  (ctx, channelIds) => ctx.call(listChannelGroups, { channelIds }),
  (group) => group.channelId,
);

export const accountsOfChannel = listLoader(
  (ctx, channelIds) => ctx.call(listLinkedAccounts, { channelIds }),
  (account) => account.channelId,
);

/** The inbox and the chat must open while im-gateway is down, so they then show no delivery. */
export const deliveryAbout = loader(async (ctx, aboutIds) => {
  const found = await ctx.call(findDeliveries, { aboutIds }).catch((error: unknown) => {
    if (hasCode(error, 'UNAVAILABLE')) return [];
    throw error;
  });
  return aboutIds.map((id) => found.find(({ aboutId }) => aboutId === id) ?? null);
});

import {
  beginChannelSignIn,
  channelsChanged,
  checkChannelSignIn,
  chooseReminderAccount,
  createChannel,
  createLinkCode,
  deleteChannel,
  listChannels,
  listDeliveries,
  listLinkedAccounts,
  parseInput,
  sendTestMessage,
  unlinkAccount,
  updateChannel,
  updateChannelGroup,
} from '#libs/contracts';
import { projects } from '../boards/loaders.ts';
import type { Resolvers } from '../generated/resolvers.ts';
import { rereadSignals } from '../graphql/signals.ts';
import { users } from '../people/loaders.ts';
import { accountsOfChannel, channelById, deliveryAbout, groupsOfChannel } from './loaders.ts';

export const channelResolvers: Resolvers = {
  Query: {
    channels: (_, __, ctx) => ctx.call(listChannels, {}),
    linkedAccounts: (_, __, ctx) => ctx.call(listLinkedAccounts, {}),
  },
  Mutation: {
    createChannel: (_, { input }, ctx) =>
      ctx.call(createChannel, parseInput(createChannel.input, input)),
    updateChannel: (_, { input }, ctx) =>
      ctx.call(updateChannel, parseInput(updateChannel.input, input)),
    deleteChannel: (_, args, ctx) => ctx.call(deleteChannel, args).then(() => true),
    beginChannelSignIn: (_, { input }, ctx) => ctx.call(beginChannelSignIn, input),
    checkChannelSignIn: (_, { input }, ctx) => ctx.call(checkChannelSignIn, input),
    updateChannelGroup: (_, { input }, ctx) => ctx.call(updateChannelGroup, input),
    sendTestMessage: (_, args, ctx) => ctx.call(sendTestMessage, args),
    createLinkCode: (_, __, ctx) => ctx.call(createLinkCode, {}),
    unlinkAccount: (_, args, ctx) => ctx.call(unlinkAccount, args).then(() => true),
    chooseReminderAccount: (_, args, ctx) => ctx.call(chooseReminderAccount, args),
  },
  Subscription: {
    channelsChanged: {
      subscribe: (_, __, ctx) => rereadSignals(ctx, channelsChanged, ctx.actor.teamId),
      resolve: () => true,
    },
  },
  Channel: {
    groups: ({ id }, _, ctx) => groupsOfChannel(ctx, id),
    accounts: ({ id }, _, ctx) => accountsOfChannel(ctx, id),
    deliveries: ({ id }, args, ctx) => ctx.call(listDeliveries, { ...args, channelId: id }),
  },
  ChannelGroup: {
    projects: async ({ projectIds }, _, ctx) =>
      (await Promise.all(projectIds.map((id) => projects.find(ctx, id)))).filter(
        (project) => project !== null,
      ),
  },
  LinkedAccount: {
    channel: ({ channelId }, _, ctx) => channelById(ctx, channelId),
    user: ({ userId }, _, ctx) => users.get(ctx, userId),
  },
  Delivery: {
    channel: ({ channelId }, _, ctx) => channelById(ctx, channelId),
    user: ({ userId }, _, ctx) => users.find(ctx, userId),
  },
  Notification: { delivery: ({ id }, _, ctx) => deliveryAbout(ctx, id) },
  Run: { delivery: ({ id }, _, ctx) => deliveryAbout(ctx, id) },
};

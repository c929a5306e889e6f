export type {
  ChannelGroup,
  ChannelSignIn,
  ChatChannel as Channel,
  Delivery,
  LinkedAccount,
} from '#libs/contracts';

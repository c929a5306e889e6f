export type { Conversation, Message, SentMessage } from '#libs/contracts';

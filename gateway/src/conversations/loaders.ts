import { getConversations } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const conversations = loaderById(getConversations, 'conversation');

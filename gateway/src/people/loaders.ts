import { getUsers } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

/** Includes people who have left the team. */
export const users = loaderById(getUsers, 'person');

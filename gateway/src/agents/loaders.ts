import { getAgents } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

/** Includes retired agents. */
export const agents = loaderById(getAgents, 'agent');

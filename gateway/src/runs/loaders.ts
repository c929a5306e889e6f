import { getRuns } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const runs = loaderById(getRuns, 'run');

import { getNotes } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const notes = loaderById(getNotes, 'note');

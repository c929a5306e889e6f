import { getFiles } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const files = loaderById(getFiles, 'file');

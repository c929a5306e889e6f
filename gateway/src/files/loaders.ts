import { getFiles, getFolders } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const files = loaderById(getFiles, 'file');
export const folders = loaderById(getFolders, 'folder');

import { getModels } from '#libs/contracts';
import { loaderById } from '../graphql/loader.ts';

export const models = loaderById(getModels, 'model');

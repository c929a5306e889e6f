import { boardResolvers } from './boards/resolvers.ts';
import { changeResolvers } from './changes/resolvers.ts';
import type { Resolvers } from './generated/resolvers.ts';
import { peopleResolvers } from './people/resolvers.ts';
import { toolResolvers } from './tools/resolvers.ts';

/** One line for each feature. Several may add fields to the same type. */
export const features: Resolvers[] = [
  boardResolvers,
  changeResolvers,
  toolResolvers,
  peopleResolvers,
];

import { z } from 'zod';
import { byIds, id, text } from '../fields.ts';
import { operation } from '../operation.ts';
import { entityType } from './change-log.ts';

/** What every kind of item has. */
export const itemHead = z.object({
  id,
  type: entityType,
  label: z.string(),
  containerId: id.nullable(),
  /** Also true when something that holds it is. */
  inTrash: z.boolean(),
});
export type ItemHead = z.infer<typeof itemHead>;

/** Those that the caller may see, of any kind, in the trash or not, in the order asked. */
export const getItems = operation({
  subject: 'workspace.item.get',
  input: byIds,
  output: z.array(itemHead),
});

/** Items whose title holds the query: those that start with it first, then the newest. */
export const findItems = operation({
  subject: 'workspace.item.find',
  input: z.object({
    query: text(500),
    types: z.array(entityType).nullish(),
    first: z.int().min(0).max(100).default(20),
  }),
  output: z.array(itemHead),
});

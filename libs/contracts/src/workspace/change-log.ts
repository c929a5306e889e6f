import { z } from 'zod';
import { changeAction } from '../changes.ts';
import { byIds, id } from '../fields.ts';
import { operation } from '../operation.ts';

export const entityType = z.enum([
  'PROJECT',
  'COLUMN',
  'CARD',
  'COMMENT',
  'FILE',
  'CALENDAR',
  'EVENT',
  'LINK',
  'NOTE',
  'SCHEDULE',
  'FOLDER',
  'ATTACHMENT',
  'CANVAS',
  'CANVAS_NODE',
  'CANVAS_EDGE',
]);
export type EntityType = z.infer<typeof entityType>;

export const change = z.object({
  id,
  entityId: id,
  entityType,
  action: changeAction,
  label: z.string(),
  fields: z.array(z.string()),
  summary: z.string(),
  projectId: id.nullable(),
  runId: id.nullable(),
  /** `ROUND.CALL`, in a run. */
  toolCallId: z.string().nullable(),
});
export type Change = z.infer<typeof change>;

/**
 * Those of the changes that the caller may see, oldest first. `stale` is true if one of
 * them changed who sees an item that the caller sees, or saw until then.
 */
export const readChanges = operation({
  subject: 'workspace.change.read',
  input: byIds,
  output: z.object({ stale: z.boolean(), changes: z.array(change) }),
});

export const MAX_RUN_CHANGES = 1000;

/**
 * The first `MAX_RUN_CHANGES` of each run's changes that the caller may see, oldest first, without
 * those that only follow from another, such as a new project's columns.
 */
export const listRunChanges = operation({
  subject: 'workspace.change.list-by-run',
  input: z.object({ runIds: byIds.shape.ids }),
  output: z.array(change),
});

import { z } from 'zod';
import { day, id, instant, line, text } from '../fields.ts';

export const MAX_LABELS = 20;
export const MAX_CHECKLIST_ITEMS = 100;

/** A card's id, or its key in any case. */
export const cardRef = z.string().max(100).trim().toLowerCase();

/** A person's or an agent's id, or `me` for the person who asks. */
export const assigneeRef = z.string().max(100).toLowerCase();

/** A day that something starts or is due. */
export const plannedDay = day.refine(
  (value) => !value.startsWith('0'),
  'Expected a year from 1000 on',
);

export const priority = z.enum(['LOW', 'MEDIUM', 'HIGH', 'URGENT']);
export const teammateKind = z.enum(['PERSON', 'AGENT']);
export const cardTitle = line(500);
export const cardText = text(20_000);
export const labelList = z.array(line(50)).max(MAX_LABELS);
export const checklistText = line(500);

/** Without an id, a new item. Each names one item, so that two people's edits both survive. */
export const checklistEdit = z.object({
  id: z.string().max(100).nullish(),
  text: checklistText.nullish(),
  done: z.boolean().nullish(),
  remove: z.boolean().nullish(),
});
export type ChecklistEdit = z.infer<typeof checklistEdit>;

const checklistItem = z.object({ id: z.string(), text: z.string(), done: z.boolean() });
export type ChecklistItem = z.infer<typeof checklistItem>;

/** A card as lists give it. */
export const cardSummary = z.object({
  id,
  /** Such as WEB-12: its project's key, and `number`. */
  key: z.string(),
  number: z.int(),
  projectId: id,
  columnId: id,
  title: z.string(),
  assigneeId: id.nullable(),
  assigneeKind: teammateKind.nullable(),
  labels: z.array(z.string()),
  priority: priority.nullable(),
  startOn: day.nullable(),
  dueOn: day.nullable(),
  hasDescription: z.boolean(),
  checklistDone: z.int(),
  checklistTotal: z.int(),
  position: z.string(),
  version: z.int(),
  changedByRunId: id.nullable(),
  updatedAt: instant,
});
export type CardSummary = z.infer<typeof cardSummary>;

export const card = cardSummary.extend({
  description: z.string(),
  checklist: z.array(checklistItem),
});
export type Card = z.infer<typeof card>;

/** What a model is told of a card in a list. What is empty is left out. */
export function briefCard(shown: CardSummary) {
  return {
    id: shown.id,
    key: shown.key,
    title: shown.title,
    assigneeId: shown.assigneeId ?? undefined,
    labels: shown.labels.length > 0 ? shown.labels : undefined,
    priority: shown.priority ?? undefined,
    startOn: shown.startOn ?? undefined,
    dueOn: shown.dueOn ?? undefined,
  };
}

import { z } from 'zod';
import { byIds, id, nothing } from '../fields.ts';
import { operation } from '../operation.ts';
import { runPlace } from './recall.ts';

/** What the run's person said in it. Never an agent's words, which can repeat a tool's. */
const occasion = runPlace.extend({
  speaker: z.string(),
  messages: z.array(z.object({ id, text: z.string(), day: z.string() })),
});
export type Occasion = z.infer<typeof occasion>;

/** What to ask a model about the caller's run. Null if it is not to be reflected on, or has been. */
export const prepareReflection = operation({
  subject: 'memory.reflection.prepare',
  input: occasion,
  output: z.object({ system: z.string(), prompt: z.string() }).nullable(),
  dispensable: true,
});

/** Makes the changes that the model's reply proposes, once for each run. Gives how many. */
export const applyReflection = operation({
  subject: 'memory.reflection.apply',
  input: occasion.extend({ reply: z.string() }),
  output: z.int(),
});

/**
 * Takes back what a run taught, or with `undone` false puts it back. Gives how many memories that
 * changes. Only the agent loop calls it: it knows who may undo the run.
 */
export const unlearnRun = operation({
  subject: 'memory.reflection.undo',
  input: z.object({ runId: id, undone: z.boolean(), preview: z.boolean() }),
  output: z.int(),
  dispensable: true,
});

/** Of the caller and conversations, those for which reflection is off. */
export const listNotLearning = operation({
  subject: 'memory.reflection.list-off',
  input: byIds,
  output: z.array(id),
  dispensable: true,
});

/** For a conversation, or with none for the caller. */
export const setLearning = operation({
  subject: 'memory.reflection.switch',
  input: z.object({ conversationId: id.nullish(), on: z.boolean() }),
  output: nothing,
});

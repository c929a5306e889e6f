import { z } from 'zod';
import { byIds, id } from '../fields.ts';
import { runPlace } from '../memory/recall.ts';
import { operation } from '../operation.ts';

/** Where the caller's run is, and where the words of its tool call can have come from. */
export const traceCallOrigin = operation({
  subject: 'agent-loop.run.origin',
  input: z.object({}),
  output: runPlace.extend({
    messageId: id,
    /** What its person has said lately. Null if the agent has read nothing but people's words. */
    ownWords: z.string().nullable(),
  }),
});

/** What matched each run's turns, for those whose steps the caller may read. */
export const getRunRecalls = operation({
  subject: 'agent-loop.run.recalled',
  input: byIds,
  output: z.array(z.object({ id, memoryIds: z.array(id), unavailable: z.boolean() })),
});

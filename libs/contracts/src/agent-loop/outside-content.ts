import { z } from 'zod';
import { nothing } from '../fields.ts';
import { operation } from '../operation.ts';

/** URLs, or bare hosts. */
const destinations = z.array(z.string());

/**
 * Marks the conversation of the caller's run as holding outside content, for good and on every
 * branch. The URLs in `named` may be asked for there without approval. Safe to repeat.
 */
export const noteOutsideContent = operation({
  subject: 'agent-loop.outside.note',
  input: z.object({ named: destinations }),
  output: nothing,
});

/** Those that the caller's run needs approval to reach: none, until it has seen outside content. */
export const findUnnamed = operation({
  subject: 'agent-loop.outside.unnamed',
  input: z.object({ destinations }),
  output: destinations,
});

/** Whether the caller's run may have read outside content. False for a caller in no run. */
export const isExposed = operation({
  subject: 'agent-loop.outside.exposed',
  input: z.object({}),
  output: z.boolean(),
});

import { z } from 'zod';
import { byId, id } from '../fields.ts';
import { operation } from '../operation.ts';

export const MAX_SKIPPED_LISTED = 500;

export const fileImport = z.object({
  id,
  fileName: z.string(),
  status: z.enum(['RUNNING', 'DONE', 'FAILED', 'CANCELLED']),
  /** Null until it has been told from the content. */
  format: z.string().nullable(),
  problem: z.string().nullable(),
  done: z.int(),
  total: z.int().nullable(),
  createdIds: z.array(id),
  skipped: z.array(z.string()),
  skippedCount: z.int(),
});
export type Import = z.infer<typeof fileImport>;

/** Answers at once. The import goes on in the background, through restarts. */
export const startImport = operation({
  subject: 'workspace.import.start',
  input: z.object({ fileId: id }),
  output: fileImport,
});

/** The same, but waits some seconds for the end, since a model has no other way to learn of it. */
export const importFile = operation({
  subject: 'workspace.import.run',
  input: startImport.input,
  output: fileImport,
  tool: {
    name: 'file_import',
    description: 'Import an uploaded export, such as an .ics or a file of chats.',
    effect: 'WRITE',
    result: ({ status, problem, createdIds, skipped, skippedCount }) => ({
      status,
      problem: problem ?? undefined,
      createdIds: createdIds.slice(0, 20),
      skipped: skipped.slice(0, 20),
      skippedCount,
    }),
  },
});

/** Only whoever started an import sees it. */
export const getImport = operation({
  subject: 'workspace.import.get',
  input: byId,
  output: fileImport,
});

/** What was already made stays. An import that has ended is left as it is. */
export const cancelImport = operation({
  subject: 'workspace.import.cancel',
  input: byId,
  output: fileImport,
});

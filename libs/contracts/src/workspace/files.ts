import { z } from 'zod';
import { byId, byIds, id, line } from '../fields.ts';
import { operation } from '../operation.ts';
import { storedFile } from './run-support.ts';

export const newFile = z.object({ name: line(255) });

/** Records bytes that the gateway has put in the blob store. Only the uploader sees it at first. */
export const createFile = operation({
  subject: 'workspace.file.create',
  input: newFile.extend({ blobKey: id, sizeBytes: z.int().min(0) }),
  output: storedFile,
});

/** Those that the caller and its whole audience may read. */
export const getFiles = operation({
  subject: 'workspace.file.get',
  input: byIds,
  output: z.array(storedFile),
});

/** For its uploader, and for an admin who sees it. */
export const deleteFile = operation({
  subject: 'workspace.file.delete',
  input: byId,
  output: storedFile,
});

/** INVALID for a file that is not plain text. */
export const readFile = operation({
  subject: 'workspace.file.read',
  input: z.object({ id, offset: z.int().min(0).nullish() }),
  output: z.object({ name: z.string(), text: z.string(), next: z.int().nullable() }),
  tool: {
    name: 'file_read',
    description: "Read an attached file's text. For the next page, pass `next` as `offset`.",
    effect: 'READ',
  },
});

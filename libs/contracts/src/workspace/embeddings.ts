import { z } from 'zod';
import { id, line, nothing } from '../fields.ts';
import { anonymousOperation, operation } from '../operation.ts';
import { modelKey, modelUrl } from './models.ts';
import { modelEndpoint } from './run-support.ts';

export const embeddingModel = z.object({
  model: z.string(),
  /** Shown only to admins. */
  baseUrl: z.string().nullable(),
  hasKey: z.boolean(),
  dimensions: z.int(),
  priceUsd: z.number().nullable(),
});
export type EmbeddingModel = z.infer<typeof embeddingModel>;

export const getEmbeddingModel = operation({
  subject: 'workspace.embedding-model.get',
  input: z.object({}),
  output: embeddingModel.nullable(),
});

/** Tries the model first, and saves nothing if it gives no vector. For admins. */
export const setEmbeddingModel = operation({
  subject: 'workspace.embedding-model.set',
  input: z.object({
    model: line(300),
    baseUrl: modelUrl,
    /** Null removes the stored key. Blank leaves it. */
    apiKey: modelKey.nullish(),
    priceUsd: z.number().min(0).max(1_000_000).nullish(),
  }),
  output: embeddingModel,
  timeoutMs: 70_000,
});

export const removeEmbeddingModel = operation({
  subject: 'workspace.embedding-model.remove',
  input: z.object({}),
  output: nothing,
});

const openedModel = z.object({
  endpoint: modelEndpoint,
  dimensions: z.int(),
  /** Vectors can be compared only if they have the same. No two teams share one. */
  space: id,
});
export type OpenEmbeddingModel = z.infer<typeof openedModel>;

/** With its key, for the memory service. */
export const openEmbeddingModel = anonymousOperation({
  subject: 'workspace.embedding-model.open',
  input: z.object({ teamId: id }),
  output: openedModel.nullable(),
});

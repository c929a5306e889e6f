import { z } from 'zod';
import { problemCode } from '../agent-loop/runs.ts';
import { byId, byIds, id, line, nothing } from '../fields.ts';
import { operation } from '../operation.ts';
import { modelSettings } from './run-support.ts';

/** From narrowest to widest. */
export const modelScope = z.enum(['PERSON', 'TEAM', 'DEPLOYMENT']);
export type ModelScope = z.infer<typeof modelScope>;

const modelPurpose = z.enum(['ORDINARY', 'QUICK', 'LONG']);
export type ModelPurpose = z.infer<typeof modelPurpose>;

const SECRET_PARAMETER = /key|token|secret|password|^sig/i;

function holdsCredentials(url: URL): boolean {
  const named = [...url.searchParams.keys()].some((name) => SECRET_PARAMETER.test(name));
  return named || url.username !== '' || url.password !== '';
}

/** Addresses are shown and logged, so they hold no secret. Two ways of writing one come out equal. */
export const modelUrl = z
  .url({ protocol: /^https?$/, error: 'must start with https:// or http://', abort: true })
  .max(2000)
  .refine((url) => !holdsCredentials(new URL(url)), 'must not hold a user name, password or key')
  .transform((url) => new URL(url).href.replace(/\/$/, ''));

export const modelKey = z
  .string()
  .trim()
  .max(8000)
  .regex(/^[!-~]*$/, 'has a space or a character that no key has. Copy it again');

const price = z.number().min(0).max(1_000_000);
const orNull = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().default(null);

export const modelSettingsInput = z.object({
  temperature: orNull(z.number().min(0).max(2)),
  maxOutputTokens: orNull(z.int().min(1).max(10_000_000)),
  timeoutSeconds: orNull(z.int().min(1).max(3600)),
  contextWindow: orNull(z.int().min(1000).max(100_000_000)),
  acceptsImages: orNull(z.boolean()),
  prices: orNull(z.object({ inputUsd: price, cachedUsd: price, outputUsd: price })),
});

const modelChanges = z.object({
  provider: line(100).optional(),
  model: line(300).optional(),
  /** Null or blank means the provider's. */
  baseUrl: z
    .string()
    .transform((url) => url.trim() || null)
    .pipe(modelUrl.nullable())
    .nullish(),
  /** Null removes the stored key. Blank leaves it. */
  apiKey: modelKey.nullish(),
  settings: modelSettingsInput.nullish(),
});
export type ModelChanges = z.infer<typeof modelChanges>;

const model = z.object({
  id,
  scope: modelScope,
  provider: z.string(),
  model: z.string(),
  baseUrl: z.string().nullable(),
  hasKey: z.boolean(),
  editable: z.boolean(),
  settings: modelSettings,
});
export type Model = z.infer<typeof model>;

const modelRoute = z.object({
  scope: modelScope,
  purpose: modelPurpose,
  model,
  fallback: model.nullable(),
});
export type ModelRoute = z.infer<typeof modelRoute>;

export const listModelProviders = operation({
  subject: 'workspace.model.providers',
  input: z.object({}),
  output: z.array(
    z.object({
      id: z.string(),
      label: z.string(),
      baseUrl: z.string().nullable(),
      needsKey: z.boolean(),
      suggestedModels: z.array(z.string()),
    }),
  ),
});

/** What the caller can use: the narrowest scope first, and within it the oldest. */
export const listModels = operation({
  subject: 'workspace.model.list',
  input: z.object({}),
  output: z.object({
    models: z.array(model),
    routes: z.array(modelRoute),
    defaultModel: model.nullable(),
  }),
});

export const getModels = operation({
  subject: 'workspace.model.get',
  input: byIds,
  output: z.array(model),
});

export const createModel = operation({
  subject: 'workspace.model.create',
  input: modelChanges.required({ provider: true, model: true }).extend({ scope: modelScope }),
  output: model,
});

/** A stored key never follows a new provider or address: INVALID unless `apiKey` is given too. */
export const updateModel = operation({
  subject: 'workspace.model.update',
  input: modelChanges.extend({ id }),
  output: model,
});

/** Also clears the routes that start with it. */
export const deleteModel = operation({
  subject: 'workspace.model.delete',
  input: byId,
  output: nothing,
});

export const MODEL_TEST_TIMEOUT_MS = 45_000;

export const testModel = operation({
  subject: 'workspace.model.test',
  input: modelChanges.extend({ id: id.nullish() }),
  output: z.object({
    ok: z.boolean(),
    problem: z.string().nullable(),
    problemCode: problemCode.nullable(),
    durationMs: z.number(),
  }),
  timeoutMs: MODEL_TEST_TIMEOUT_MS + 5000,
});

export const setModelRoute = operation({
  subject: 'workspace.model.set-route',
  input: z.object({
    scope: modelScope,
    purpose: modelPurpose,
    modelId: id.nullish(),
    fallbackId: id.nullish(),
  }),
  output: z.array(modelRoute),
});

import { isDeepStrictEqual } from 'node:util';
import type { ChatModel } from '#libs/models';
import type { RunLog } from './ports.ts';

/** Below the sizes at which providers charge more for each token. */
const SAMPLE_TOKENS = 10_000;

/** Logs the model's settings, unless they are those of the previous request. */
export function logModel(log: RunLog, model: ChatModel): void {
  if (isDeepStrictEqual(log.transcript.model?.shape, model.shape)) return;
  const [uncached, cached] = [inputUsd(model, 0), inputUsd(model, SAMPLE_TOKENS)];
  const cacheSavingUsd =
    uncached === null || cached === null ? null : (uncached - cached) / SAMPLE_TOKENS;
  log.append({ kind: 'model', shape: model.shape, cacheSavingUsd });
}

function inputUsd(model: ChatModel, cachedTokens: number): number | null {
  const rest = { cacheWriteTokens: 0, outputTokens: 0, estimated: false };
  return model.costUsd({ inputTokens: SAMPLE_TOKENS, cachedTokens, ...rest });
}

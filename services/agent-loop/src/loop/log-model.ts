import { isDeepStrictEqual } from 'node:util';
import type { ChatModel, TokenUsage } from '#libs/models';
import type { RunLog } from './ports.ts';

/** Below the sizes at which providers charge more for each token. */
const SAMPLE_TOKENS = 10_000;
const PLAIN: TokenUsage = {
  inputTokens: SAMPLE_TOKENS,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  estimated: false,
};

/** Logs the model's settings, unless they are those of the previous request. */
export function logModel(log: RunLog, model: ChatModel): void {
  if (isDeepStrictEqual(log.transcript.model?.shape, model.shape)) return;
  const cached = extraUsd(model, { cachedTokens: SAMPLE_TOKENS });
  log.append({
    kind: 'model',
    shape: model.shape,
    cacheSavingUsd: cached === null ? null : -cached,
    cacheWriteUsd: extraUsd(model, { cacheWriteTokens: SAMPLE_TOKENS }) || undefined,
  });
}

/** What such a token costs, less the price of a plain input token. */
function extraUsd(model: ChatModel, use: Partial<TokenUsage>): number | null {
  const [plain, other] = [model.costUsd(PLAIN), model.costUsd({ ...PLAIN, ...use })];
  return plain === null || other === null ? null : (other - plain) / SAMPLE_TOKENS;
}

import { createRequire } from 'node:module';
import type * as GenAiPrices from '@pydantic/genai-prices';
import type { TokenUsage } from './chat-model.ts';
import type { Prices, Settings } from './endpoint.ts';

const DEFAULT_CONTEXT_WINDOW = 128_000;
const load: (name: string) => typeof GenAiPrices = createRequire(import.meta.url);
let catalogue: typeof GenAiPrices | undefined;

/** Finding a provider tries every one's address pattern, which is too slow for each Round. */
const providerIds = new WeakMap<Settings, string | undefined>();

function lookUp(settings: Settings, usage: GenAiPrices.Usage) {
  const { preset, baseUrl, model } = settings;
  // Its data takes 40 ms and 18 MB to load, which services that only list the presets never need.
  const { calcPrice, findProvider } = (catalogue ??= load('@pydantic/genai-prices'));
  if (!providerIds.has(settings)) {
    const provider =
      findProvider({ providerApiUrl: baseUrl.href }) ??
      (preset.catalogueId ? findProvider({ providerId: preset.catalogueId }) : undefined);
    providerIds.set(settings, provider?.id);
  }
  const providerId = providerIds.get(settings);
  return providerId ? calcPrice(usage, model, { providerId }) : null;
}

export function knownContextWindow(settings: Settings): number {
  const listed = lookUp(settings, {})?.model.context_window;
  return listed ?? settings.preset.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
}

export function listedCostUsd(settings: Settings, usage: TokenUsage): number | null {
  const price = lookUp(settings, {
    input_tokens: usage.inputTokens,
    cache_read_tokens: usage.cachedTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
  });
  return price?.total_price ?? null;
}

export function costAtPricesUsd(prices: Prices, usage: TokenUsage): number {
  const input = (usage.inputTokens - usage.cachedTokens) * prices.inputUsd;
  const cached = usage.cachedTokens * prices.cachedUsd;
  return (input + cached + usage.outputTokens * prices.outputUsd) / 1e6;
}

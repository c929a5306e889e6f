import type { ModelRequest, RequestShape } from './chat-model.ts';
import type { Settings } from './endpoint.ts';
import { preparePrompt } from './prompt.ts';
import { findProvider } from './providers.ts';
import { ReplyBuilder } from './reply-builder.ts';
import type { Attempt } from './wire.ts';
import { wires } from './wires.ts';

/** No body depends on the address, and nothing is sent to this one. */
const NOWHERE = 'https://model.invalid';

export function shapeOf(settings: Settings): RequestShape {
  const { key, preset, model, temperature, maxOutputTokens, acceptsImages } = settings;
  return {
    key,
    provider: preset.id,
    model,
    temperature: temperature ?? null,
    maxOutputTokens: maxOutputTokens ?? null,
    acceptsImages,
  };
}

/**
 * The bytes that a model of this shape is sent for a request, or null if its provider is no longer
 * known. The wire that sends real requests writes them, and is stopped where it would connect.
 */
export async function requestBody(
  shape: RequestShape,
  request: ModelRequest,
): Promise<string | null> {
  const preset = findProvider(shape.provider);
  if (!preset) return null;
  const settings: Settings = {
    ...shape,
    preset,
    temperature: shape.temperature ?? undefined,
    maxOutputTokens: shape.maxOutputTokens ?? undefined,
    baseUrl: new URL(NOWHERE),
    apiKey: '',
    trusted: false,
    timeoutSeconds: 1,
  };
  const { signal } = new AbortController();
  const written = Promise.withResolvers<string>();
  const outbound: Attempt['outbound'] = {
    request(_, { body }) {
      written.resolve(String(body));
      return Promise.reject(new Error('Not sent.'));
    },
  };
  const reply = new ReplyBuilder(request, settings, { signal });
  await wires[preset.wire](
    { settings, outbound, signal },
    preparePrompt(request, settings),
    reply,
  ).catch(written.reject);
  return written.promise;
}

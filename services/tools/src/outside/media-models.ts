import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AppError } from '#libs/contracts';
import { HEAD_BYTES, mediaTypeOf } from '#libs/documents';
import { type Bounds, Exchange } from './exchange.ts';
import type { Endpoint } from './service-rules.ts';

export type Media = { bytes: Buffer; mediaType: string };

const images = z.object({
  data: z.tuple(
    [z.object({ b64_json: z.string().nullish(), url: z.string().nullish() })],
    z.unknown(),
  ),
});
const transcript = z.object({ text: z.string() });

/** OpenAI tells a recording's format by its extension, and knows few of the usual ones. */
const AUDIO_EXTENSIONS: [RegExp, string][] = [
  [/ogg|opus/, 'ogg'],
  [/audio\/mpeg/, 'mp3'],
  [/m4a|audio\/mp4/, 'm4a'],
  [/wav/, 'wav'],
];

function extensionOf(mediaType: string): string {
  const known = AUDIO_EXTENSIONS.find(([type]) => type.test(mediaType));
  return known?.[1] ?? mediaType.replace(/^.*\/(x-)?/, '');
}

function authorization({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** Images and transcripts from endpoints that speak OpenAI's API. */
@Injectable()
export class MediaModels {
  constructor(private readonly exchange: Exchange) {}

  /** It sets no `response_format`, which OpenAI's newer models refuse. */
  async draw(endpoint: Endpoint, wish: { prompt: string; size?: string }, signal: AbortSignal) {
    const bounds = { signal, timeoutMs: 200_000, maxBytes: 50 * 2 ** 20 };
    const request = {
      method: 'POST',
      path: '/images/generations',
      headers: { ...authorization(endpoint), 'content-type': 'application/json' },
      body: JSON.stringify({ model: endpoint.model, prompt: wish.prompt, size: wish.size }),
      answer: images,
    };
    const [{ b64_json, url }] = (await this.exchange.json(endpoint, request, bounds)).data;
    const bytes =
      url && !b64_json
        ? await this.download(endpoint, url, bounds)
        : Buffer.from(b64_json ?? '', 'base64');
    const mediaType = await mediaTypeOf(bytes.subarray(0, HEAD_BYTES), '');
    if (mediaType.startsWith('image/')) return { bytes, extension: extensionOf(mediaType) };
    throw new AppError('INVALID', 'The image service answered, but not with an image.');
  }

  async transcribe(endpoint: Endpoint, audio: Media, signal: AbortSignal): Promise<string> {
    const { bytes, mediaType: type } = audio;
    const form = new FormData();
    form.set('model', endpoint.model ?? '');
    form.set('file', new File([bytes], `recording.${extensionOf(type)}`, { type }));
    const encoded = new Response(form);
    const request = {
      method: 'POST',
      path: '/audio/transcriptions',
      headers: { ...authorization(endpoint), ...Object.fromEntries(encoded.headers) },
      body: await encoded.bytes(),
      answer: transcript,
    };
    const bounds = { signal, timeoutMs: 290_000, maxBytes: 10 * 2 ** 20 };
    return (await this.exchange.json(endpoint, request, bounds)).text.trim();
  }

  /** Without the key. The operator chose the endpoint, not the places that it points to. */
  private async download({ address, trusted }: Endpoint, link: string, bounds: Bounds) {
    const url = URL.parse(link, address);
    if (url?.protocol === 'data:') return Buffer.from(link.replace(/^[^,]*,/, ''), 'base64');
    const request = { trusted: trusted && url?.origin === new URL(address).origin };
    const limits = { ...bounds, timeoutMs: 30_000 };
    return (await this.exchange.send(url?.href ?? link, request, limits)).bytes;
  }
}

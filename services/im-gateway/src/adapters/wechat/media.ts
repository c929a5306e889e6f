import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { type Media, type MediaRef, type Net, PlatformError } from '../adapter.ts';
import { exchange, statusError, UPLOAD_TIMEOUT_MS } from '../exchange.ts';
import { fetchBytes, tooLarge } from '../network.ts';
import { toMedia } from '../media.ts';
import type { WechatApi } from './api.ts';
import { playableVoice } from './voice.ts';

const CDN_URL = 'https://novac2c.cdn.weixin.qq.com';
const CIPHER = 'aes-128-ecb';
const BLOCK_BYTES = 16;
/** Tencent's own client sends recordings as files too. */
const UPLOAD_TYPES = { image: 1, video: 2, file: 3, voice: 3 };

const slot = z.object({
  upload_full_url: z.string().optional(),
  upload_param: z.string().default(''),
});

function decrypt(sealed: Buffer, key: string): Buffer {
  try {
    const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), null);
    return Buffer.concat([decipher.update(sealed), decipher.final()]);
  } catch {
    throw new PlatformError('refused', 'The file could not be decrypted.');
  }
}

/** Media goes by WeChat's CDN, encrypted with a key that the message carries. */
export class WechatMedia {
  constructor(
    private readonly net: Net,
    private readonly api: WechatApi,
    private readonly baseUrl: string,
  ) {}

  async download(media: MediaRef, maxBytes: number): Promise<Media> {
    const { url, query, key } = media.ref;
    if (!url && !query) throw new PlatformError('refused', 'WeChat gave no address for the file.');
    const address = url || this.#onCdn('download', { encrypted_query_param: query ?? '' });
    const fetched = await fetchBytes(this.net, address, maxBytes + BLOCK_BYTES);
    const bytes = key ? decrypt(fetched.bytes, key) : fetched.bytes;
    if (bytes.length > maxBytes) throw tooLarge(maxBytes);
    return toMedia(media, media.kind === 'voice' ? await playableVoice(bytes) : bytes);
  }

  /** Gives the item for a message. */
  async upload(userId: string, { kind, name, bytes }: Media): Promise<object> {
    const key = randomBytes(BLOCK_BYTES);
    const cipher = createCipheriv(CIPHER, key, null);
    const sealed = Buffer.concat([cipher.update(bytes), cipher.final()]);
    const filekey = randomBytes(16).toString('hex');
    const request = {
      filekey,
      media_type: UPLOAD_TYPES[kind],
      to_user_id: userId,
      rawsize: bytes.length,
      rawfilemd5: hash('md5', bytes),
      filesize: sealed.length,
      no_need_thumb: true,
      aeskey: key.toString('hex'),
    };
    const given = await this.api.call('getuploadurl', request, slot);
    const url =
      given.upload_full_url ||
      this.#onCdn('upload', { encrypted_query_param: given.upload_param, filekey });
    const media = {
      encrypt_query_param: await this.#post(url, sealed),
      aes_key: btoa(request.aeskey),
      encrypt_type: 1,
    };
    if (kind === 'image') return { type: 2, image_item: { media, mid_size: sealed.length } };
    if (kind === 'video') return { type: 5, video_item: { media, video_size: sealed.length } };
    return { type: 4, file_item: { media, file_name: name, len: String(bytes.length) } };
  }

  async #post(url: string, body: Buffer): Promise<string> {
    const { status, headers } = await exchange(this.net, url, {
      method: 'POST',
      headers: { 'content-type': 'application/octet-stream' },
      body,
      timeoutMs: UPLOAD_TIMEOUT_MS,
    });
    if (status !== 200) throw statusError("WeChat's file store", status);
    const handle = headers['x-encrypted-param'];
    if (typeof handle === 'string') return handle;
    throw new PlatformError('retry', "WeChat's file store did not confirm the upload.");
  }

  /** For when WeChat gives no whole address. A relay or a fake serves the CDN's paths itself. */
  #onCdn(action: string, query: Record<string, string>): string {
    const { hostname, origin } = new URL(this.baseUrl);
    const cdn = hostname.endsWith('.qq.com') ? CDN_URL : origin;
    return `${cdn}/c2c/${action}?${new URLSearchParams(query).toString()}`;
  }
}

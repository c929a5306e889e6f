import { hash } from 'node:crypto';
import { z } from 'zod';
import { type Chat, type Media, type Net, PlatformError } from '../adapter.ts';
import { exchange, statusError, UPLOAD_TIMEOUT_MS } from '../exchange.ts';
import { chatPath, type QqApi } from './api.ts';
import { isRefusal } from './errors.ts';

const FILE_TYPES = { image: 1, video: 2, voice: 3, file: 4 };
/** How much of a file's start `md5_10m` covers. */
const HEAD_BYTES = 10_002_432;

const plan = z.object({
  upload_id: z.string(),
  block_size: z.coerce.number().positive(),
  parts: z.array(z.object({ index: z.number(), presigned_url: z.string() })).default([]),
});
const uploaded = z.object({ file_info: z.string() });

/** Gives the `file_info` for a message. A format that QQ cannot show or play goes as a file. */
export async function upload(net: Net, api: QqApi, chat: Chat, media: Media): Promise<string> {
  if (media.bytes.length === 0) throw new PlatformError('refused', 'QQ takes no empty files.');
  try {
    return await uploadInParts(net, api, chatPath(chat), media);
  } catch (error) {
    if (media.kind === 'file' || !isRefusal(error, 'mediaFormat')) throw error;
    return uploadInParts(net, api, chatPath(chat), { ...media, kind: 'file' });
  }
}

async function uploadInParts(net: Net, api: QqApi, path: string, { kind, name, bytes }: Media) {
  const file_type = FILE_TYPES[kind];
  const { upload_id, block_size, parts } = await api.call(plan, 'POST', `${path}/upload_prepare`, {
    file_type,
    file_name: name,
    file_size: String(bytes.length),
    md5: hash('md5', bytes),
    sha1: hash('sha1', bytes),
    md5_10m: hash('md5', bytes.subarray(0, HEAD_BYTES)),
  });
  for (const [position, part] of parts.toSorted((a, b) => a.index - b.index).entries()) {
    const body = bytes.subarray(position * block_size, (position + 1) * block_size);
    const put = { method: 'PUT', body, timeoutMs: UPLOAD_TIMEOUT_MS };
    const { status } = await exchange(net, part.presigned_url, put);
    if (status >= 300) throw statusError("QQ's file store", status);
    await api.call(z.unknown(), 'POST', `${path}/upload_part_finish`, {
      upload_id,
      part_index: part.index,
      block_size: String(body.length),
      md5: hash('md5', body),
    });
  }
  const whole = { upload_id, file_type, srv_send_msg: false };
  return (await api.call(uploaded, 'POST', `${path}/files`, whole, UPLOAD_TIMEOUT_MS)).file_info;
}

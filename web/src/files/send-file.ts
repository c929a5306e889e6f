import * as z from 'zod/mini';
import { ApiError, OfflineError } from '../api/errors.ts';

export type Target = Partial<Record<'placeId' | 'attachTo' | 'versionOf' | 'replace', string>>;

interface Sending {
  signal?: AbortSignal;
  onProgress?: (sentBytes: number) => void;
}

const stored = z.object({ id: z.string(), versionCount: z.number() });
const refusal = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** Uploads one file. It uses XMLHttpRequest, because `fetch` tells nothing of an upload's progress. */
export function sendFile(file: File, target: Target, { signal, onProgress }: Sending = {}) {
  return new Promise<z.infer<typeof stored>>((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open('POST', `/files?${new URLSearchParams({ ...target, name: file.name })}`);
    request.responseType = 'json';
    request.upload.addEventListener('progress', ({ loaded }) => onProgress?.(loaded));
    request.addEventListener('loadend', () => {
      const answer = stored.safeParse(request.response).data;
      const error = refusal.safeParse(request.response).data?.error;
      if (answer) resolve(answer);
      else reject(error ? new ApiError(error.code, error.message) : new OfflineError('No answer'));
    });
    signal?.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}

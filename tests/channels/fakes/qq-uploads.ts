import { hash, randomUUID } from 'node:crypto';
import type { Shown } from './fake-platform.ts';
import { type Answer, must, type Request } from './loopback.ts';

const KINDS = [undefined, 'image', 'video', 'voice', 'file'] as const;
/** QQ's is 5 MB. This one makes small files take several parts. */
const BLOCK_BYTES = 65_536;

type Upload = { chatId: string; described: any; parts: Buffer[]; finished: Set<number> };

/** QQ's upload in parts. */
export class FakeQqUploads {
  readonly #uploads = new Map<string, Upload>();
  readonly #files = new Map<string, { chatId: string; media: Shown['media'] }>();

  prepare(chatId: string, { json, url }: Request): Answer {
    must(KINDS[json.file_type] && json.file_name, 'An upload needs a type and a name');
    if (json.file_type === 1 && json.file_name.endsWith('.svg')) {
      return { status: 400, body: { err_code: 850019, message: 'unsupported format' } };
    }
    const id = randomUUID();
    this.#uploads.set(id, { chatId, described: json, parts: [], finished: new Set() });
    const parts = Array.from({ length: Math.ceil(json.file_size / BLOCK_BYTES) }, (_, index) => ({
      index,
      presigned_url: `${url.origin}/store/${id}/${index}`,
    }));
    return { body: { upload_id: id, block_size: String(BLOCK_BYTES), parts } };
  }

  put({ method, url, headers, body }: Request): Answer {
    const [, , id, index] = url.pathname.split('/');
    const upload = this.#uploads.get(id);
    must(upload && method === 'PUT', 'No such upload');
    must(!headers.authorization, "The bot's token was sent to the file store");
    upload.parts[Number(index)] = body;
    return {};
  }

  finishPart({ json }: Request): Answer {
    const upload = this.#uploads.get(json.upload_id);
    const part = upload?.parts[json.part_index];
    must(upload && part, 'No such part');
    must(json.md5 === hash('md5', part) && Number(json.block_size) === part.length, 'Wrong digest');
    upload.finished.add(json.part_index);
    return {};
  }

  join({ json }: Request): Answer {
    const upload = this.#uploads.get(json.upload_id);
    must(upload && upload.finished.size === upload.parts.length, 'The parts are not finished');
    must(json.srv_send_msg === false, 'Sending with the upload counts as unprompted');
    const { chatId, described } = upload;
    const bytes = Buffer.concat(upload.parts);
    must(
      described.md5 === hash('md5', bytes) && described.sha1 === hash('sha1', bytes),
      'Wrong digest',
    );
    const kind = KINDS[described.file_type] ?? 'file';
    const fileInfo = randomUUID();
    this.#files.set(fileInfo, { chatId, media: { kind, name: described.file_name, bytes } });
    return { body: { file_uuid: json.upload_id, file_info: fileInfo, ttl: 300 } };
  }

  find(chatId: string, fileInfo: string): Shown['media'] {
    const file = this.#files.get(fileInfo);
    must(file?.chatId === chatId, 'The file was not uploaded for this chat');
    return file.media;
  }
}

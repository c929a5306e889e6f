import { Controller, Get, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { BlobStore, tooLarge } from '#libs/blobs';
import { createFile, getFiles, hasCode, newFile, notFound, parseInput } from '#libs/contracts';
import { Bus, InjectSettings } from '#libs/runtime';
import { Callers, requireActor } from '../callers/callers.ts';
import type { Settings } from '../settings.ts';

const BYTES = 'application/octet-stream';
/** Pictures that cannot hold a script. Everything else is downloaded, not shown. */
const SHOWN_INLINE = /^image\/(png|jpeg|gif|webp|avif)$/;
/** A browser would run these if a page named one in a script tag, and `self` lets it. */
const RUNNABLE = /javascript|ecmascript|\/css$|\/wasm$/;

@Controller('files')
export class FilesController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
    private readonly blobs: BlobStore,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  @Post()
  @HttpCode(200)
  async upload(@Req() request: FastifyRequest) {
    const actor = requireActor(await this.callers.admit(request));
    const { name } = parseInput(newFile, request.query);
    const maxBytes = this.settings.ROOKERY_MAX_FILE_MB * 2 ** 20;
    if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
    // The request must outlive a refusal, to carry the answer.
    const body = request.raw.iterator({ destroyOnReturn: false });
    const { key: blobKey, sizeBytes } = await this.blobs
      .write(body, maxBytes)
      .finally(() => request.raw.resume());
    try {
      const { id, mediaType } = await this.bus.call(
        createFile,
        { name, blobKey, sizeBytes },
        { actor },
      );
      return { id, name, mediaType, sizeBytes };
    } catch (error) {
      // With no answer, the row may exist all the same, and then it needs its bytes.
      if (!hasCode(error, 'UNAVAILABLE')) await this.blobs.delete(blobKey);
      throw error;
    }
  }

  @Get(':id')
  async download(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ) {
    const actor = requireActor(await this.callers.admit(request));
    const [file] = await this.bus.call(getFiles, { ids: [id] }, { actor });
    if (!file) throw notFound('file');
    const { name, mediaType, sizeBytes, blobKey } = file;
    const type = SHOWN_INLINE.test(mediaType) ? 'inline' : 'attachment';
    const etag = `"${file.id}"`;
    void reply.headers({ etag, 'cache-control': 'private, no-cache' });
    if (request.headers['if-none-match'] === etag) return reply.status(304).send();
    return reply
      .type(RUNNABLE.test(mediaType) ? 'text/plain' : mediaType)
      .header('content-length', sizeBytes)
      .header('content-disposition', `${type}; filename*=UTF-8''${encodeParameter(name)}`)
      .header('content-security-policy', "sandbox; default-src 'none'")
      .send(this.blobs.read(blobKey));
  }
}

/** RFC 8187, which reserves four characters more than a URL does. */
function encodeParameter(value: string): string {
  return encodeURIComponent(value).replaceAll(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
}

/** Leaves an upload's body unread for the route to stream, whatever type it claims to have. */
export function leaveUploadsUnparsed(server: FastifyInstance): void {
  server.addContentTypeParser(BYTES, (_request, _body, done) => done(null));
  server.addHook('onRequest', (request, _reply, done) => {
    if (request.routeOptions.url === '/files') request.raw.headers['content-type'] = BYTES;
    done();
  });
}

import { Controller, HttpCode, Post, Req } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { BlobStore, storageFull, tooLarge } from '#libs/blobs';
import {
  type Actor,
  beginUpload,
  createFile,
  hasCode,
  keepUpload,
  type Output,
  parseInput,
  uploadTarget,
} from '#libs/contracts';
import { Bus, Chores, InjectSettings } from '#libs/runtime';
import { Callers, requireActor } from '../callers/callers.ts';
import type { Settings } from '../settings.ts';

const BYTES = 'application/octet-stream';
const KEEP_EVERY_MS = 300_000;

const uploadQuery = uploadTarget.extend({ replace: z.stringbool().optional() });

@Controller('files')
export class FilesController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
    private readonly blobs: BlobStore,
    private readonly chores: Chores,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  @Post()
  @HttpCode(200)
  async upload(@Req() request: FastifyRequest) {
    const actor = requireActor(await this.callers.admit(request));
    const target = parseInput(uploadQuery, request.query);
    const announced = Number(request.headers['content-length'] ?? 0);
    if (announced > this.maxBytes) throw tooLarge(this.maxBytes);
    const begun = await this.bus.call(beginUpload, { ...target, sizeBytes: announced }, { actor });
    const { key: blobKey, sizeBytes } = await this.receive(request, actor, begun);
    try {
      const input = { ...target, blobKey, sizeBytes };
      const { id, name, mediaType, versionCount } = await this.bus.call(createFile, input, {
        actor,
      });
      return { id, name, mediaType, sizeBytes, versionCount };
    } catch (error) {
      // With no answer, the file may exist all the same. Clean-up takes the bytes if it does not.
      if (!hasCode(error, 'UNAVAILABLE')) await this.blobs.delete(blobKey);
      throw error;
    }
  }

  private get maxBytes(): number {
    return this.settings.ROOKERY_MAX_FILE_MB * 2 ** 20;
  }

  private async receive(request: FastifyRequest, actor: Actor, begun: Output<typeof beginUpload>) {
    const { blobKey, freeBytes } = begun;
    const keep = () => this.bus.call(keepUpload, { blobKey }, { actor });
    const keeping = setInterval(() => this.chores.start('keep an upload', keep), KEEP_EVERY_MS);
    try {
      // The request must outlive a refusal, to carry the answer.
      const body = request.raw.iterator({ destroyOnReturn: false });
      return await this.blobs.write(body, Math.min(this.maxBytes, freeBytes), blobKey);
    } catch (error) {
      throw hasCode(error, 'TOO_LARGE') && freeBytes < this.maxBytes ? storageFull() : error;
    } finally {
      clearInterval(keeping);
      request.raw.resume();
    }
  }
}

/** Leaves an upload's body unread for the route to stream, whatever type it claims to have. */
export function leaveUploadsUnparsed(server: FastifyInstance): void {
  server.addContentTypeParser(BYTES, (_request, _body, done) => done(null));
  server.addHook('onRequest', (request, _reply, done) => {
    if (request.routeOptions.url === '/files') request.raw.headers['content-type'] = BYTES;
    done();
  });
}

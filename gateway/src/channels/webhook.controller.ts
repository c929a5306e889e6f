import { Controller, Param, Post, Req, Res } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { MAX_WEBHOOK_BYTES, receiveWebhook } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Callers } from '../callers/callers.ts';

const ROUTE = '/channels/:id/webhook';
const SIGNED_BYTES = 'application/x-signed-bytes';

/** A chat platform's events. Its signature covers the bytes, so they are passed on as they came. */
@Controller()
export class WebhookController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  @Post(ROUTE)
  async receive(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.callers.count(request.ip);
    const headers = Object.fromEntries(
      Object.entries(request.headers).map(([name, value]) => [name, String(value)]),
    );
    const body = Buffer.isBuffer(request.body) ? request.body.toString('base64') : '';
    const answer = await this.bus.call(receiveWebhook, { id, headers, body });
    await reply.status(answer.status).send(answer.body);
  }
}

export function leaveWebhooksUnparsed(server: FastifyInstance): void {
  const options = { parseAs: 'buffer', bodyLimit: MAX_WEBHOOK_BYTES } as const;
  server.addContentTypeParser(SIGNED_BYTES, options, (_request, body, done) => done(null, body));
  server.addHook('onRequest', (request, _reply, done) => {
    if (request.routeOptions.url === ROUTE) request.raw.headers['content-type'] = SIGNED_BYTES;
    done();
  });
}

import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { exportCalendar, readCalendarFeed } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Callers, requireActor } from '../callers/callers.ts';
import { encodeParameter } from '../files/byte-headers.ts';

const withoutExtension = (file: string) => file.replace(/\.ics$/, '');

function send(reply: FastifyReply, { name, text }: { name: string; text: string }) {
  return reply
    .type('text/calendar; charset=utf-8')
    .header('cache-control', 'no-store')
    .header('content-disposition', `attachment; filename*=UTF-8''${encodeParameter(name)}.ics`)
    .send(text);
}

@Controller()
export class CalendarFilesController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  @Get('calendars/:file')
  async download(
    @Param('file') file: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ) {
    const actor = requireActor(await this.callers.admit(request));
    return send(
      reply,
      await this.bus.call(exportCalendar, { id: withoutExtension(file) }, { actor }),
    );
  }

  /** Calendar programs send no credentials, so the path is the secret. Never log it. */
  @Get('feeds/:file')
  async feed(
    @Param('file') file: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ) {
    await this.callers.count(request.ip);
    return send(reply, await this.bus.call(readCalendarFeed, { token: withoutExtension(file) }));
  }
}

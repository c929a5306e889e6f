import { Controller, Get, Param, Query, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { exportSkill } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { Callers, requireActor } from '../callers/callers.ts';
import { describeBytes } from '../files/byte-headers.ts';

@Controller('skills')
export class SkillExportController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  @Get(':id/export.zip')
  async export(
    @Param('id') id: string,
    @Query('version') version: string | undefined,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ) {
    const input = { id, version: version ? Number(version) : undefined };
    const actor = requireActor(await this.callers.admit(request));
    const { name, base64 } = await this.bus.call(exportSkill, input, { actor });
    return describeBytes(reply, `${name}.zip`, 'application/zip')
      .header('cache-control', 'no-store')
      .send(Buffer.from(base64, 'base64'));
  }
}

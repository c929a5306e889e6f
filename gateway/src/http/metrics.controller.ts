import { hash, timingSafeEqual } from 'node:crypto';
import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { AppError, everyService } from '#libs/contracts';
import { Bus, gatherMetrics, InjectSettings, type Metrics } from '#libs/runtime';
import { bearerOf, Callers } from '../callers/callers.ts';
import type { Settings } from '../settings.ts';

const digest = (text = '') => hash('sha256', text, 'buffer');

/** Services have no port of their own, so their metrics are served here. They cover every team. */
@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  @Get(['', ':service'])
  async read(
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
    @Param('service') service = 'all',
  ): Promise<void> {
    await this.callers.count(request.ip);
    const { ROOKERY_METRICS_TOKEN: token } = this.settings;
    if (
      !token ||
      !timingSafeEqual(digest(token), digest(bearerOf(request.headers.authorization)))
    ) {
      throw new AppError(
        'UNAUTHENTICATED',
        'Set ROOKERY_METRICS_TOKEN, and send it as a bearer token.',
      );
    }
    if (!['all', 'gateway', ...everyService].includes(service)) {
      throw new AppError('NOT_FOUND', 'There is no service of this name.');
    }
    const { contentType, text } = await gatherMetrics(this.bus.nats, service).catch(
      (cause: unknown) => {
        throw new AppError('UNAVAILABLE', `The ${service} service is not answering.`, { cause });
      },
    );
    await reply.type(contentType).header('cache-control', 'no-store').send(text);
  }
}

/** By route and not by address, which can hold an id or a secret. */
export function measureRequests(server: FastifyInstance, metrics: Metrics): void {
  server.addHook('onResponse', (request, reply, done) => {
    metrics.answered(
      request.routeOptions.url ?? 'unknown',
      String(reply.statusCode),
      reply.elapsedTime,
    );
    done();
  });
}

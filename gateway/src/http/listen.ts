import type { Server } from 'node:http';
import { fastifyHelmet } from '@fastify/helmet';
import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { ConfigError, nestOptions } from '#libs/runtime';
import { MAX_BODY_BYTES } from '../graphql/limits.ts';
import type { Settings } from '../settings.ts';
import { webClient } from './web-client.ts';

const STOP_GRACE_MS = 5000;
const IDLE_POLL_MS = 20;

const securityHeaders = {
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      styleSrc: ["'self'", "'unsafe-inline'"],
      imgSrc: ["'self'", 'blob:', 'data:'],
      objectSrc: ["'none'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
  },
  frameguard: { action: 'deny' as const },
  referrerPolicy: { policy: 'same-origin' as const },
  strictTransportSecurity: { includeSubDomains: false },
};

export async function listen(root: DynamicModule, settings: Settings) {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: settings.ROOKERY_TRUST_PROXY,
  });
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    ...nestOptions,
    bodyParser: false,
  });
  await app.register(fastifyHelmet, securityHeaders);
  await app.init();
  void app.register(webClient, { folder: settings.ROOKERY_WEB_DIR });
  const { ROOKERY_HOST: host, ROOKERY_PORT: port } = settings;
  try {
    await adapter.getInstance().listen({ host, port });
  } catch (error) {
    await app.close();
    throw explainListenFailure(error, host, port);
  }
  return { close: () => drain(app.getHttpServer(), app.close()) };
}

function explainListenFailure(cause: unknown, host: string, port: number): unknown {
  if (!(cause instanceof Object && 'syscall' in cause && 'code' in cause)) return cause;
  const message =
    cause.code === 'EADDRINUSE'
      ? `Port ${port} is in use. Stop what uses it, or set ROOKERY_PORT to another.`
      : `Cannot listen on ${host}:${port} (${String(cause.code)}). Check ROOKERY_HOST and ROOKERY_PORT.`;
  return new ConfigError(message, { cause });
}

/** Lets requests finish, but does not wait for their connections to time out afterwards. */
async function drain(server: Server, closed: Promise<void>): Promise<void> {
  const poll = setInterval(() => server.closeIdleConnections(), IDLE_POLL_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), STOP_GRACE_MS);
  await closed.finally(() => {
    clearInterval(poll);
    clearTimeout(deadline);
  });
}

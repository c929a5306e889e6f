import type { Provider } from '@nestjs/common';
import { createClient } from 'redis';
import { ConfigError, Log, Resources, SETTINGS } from '#libs/runtime';

/** For rate limits and presence: nothing in it needs to survive. Commands fail fast while it is down. */
export class Redis {
  readonly client;
  #everReady = false;

  constructor(url: string) {
    this.client = createClient({
      url,
      disableOfflineQueue: true,
      socket: { reconnectStrategy: () => this.#everReady && 500 },
    });
    this.client.once('ready', () => (this.#everReady = true));
  }
}

export const provideRedis: Provider = {
  provide: Redis,
  inject: [SETTINGS, Resources, Log],
  useFactory: async (settings: { REDIS_URL: string }, resources: Resources, log: Log) => {
    const redis = new Redis(settings.REDIS_URL);
    redis.client.on('error', (err: unknown) => log.debug({ err }, 'Redis connection failed'));
    await redis.client.connect().catch((cause: Error) => {
      const { host } = new URL(settings.REDIS_URL);
      throw new ConfigError(`REDIS_URL: cannot connect to ${host} (${cause.message}).`, { cause });
    });
    resources.add({ close: () => redis.client.destroy() });
    return redis;
  },
};

import { connect, type NatsConnection } from '@nats-io/transport-node';
import { ConfigError } from '../settings.ts';

/** Fails if the server is not there at start. After that it reconnects for ever. */
export async function connectNats(natsUrl: string, name: string): Promise<NatsConnection> {
  const url = new URL(natsUrl);
  const user = decodeURIComponent(url.username) || undefined;
  const pass = decodeURIComponent(url.password) || undefined;
  try {
    return await connect({
      name,
      servers: url.host,
      ...(pass ? { user, pass } : { token: user }),
      ...(url.protocol === 'tls:' && { tls: {} }),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 250,
      ignoreAuthErrorAbort: true,
      pingInterval: 10_000,
      // Saves capturing a stack trace for every request.
      noAsyncTraces: true,
    });
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new ConfigError(`NATS_URL: cannot connect to ${url.host} (${reason}).`, { cause });
  }
}

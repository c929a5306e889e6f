import { LogLevel, SocketModeClient } from '@slack/socket-mode';
import type { WebClientOptions } from '@slack/web-api';
import { Agent } from 'undici';
import type { Host } from '../adapter.ts';
import { openSocket, silentLogger, untilStopped } from '../network.ts';
import { explain } from './errors.ts';

/** Slack renews a connection every few hours. One that ends sooner than this has failed. */
const HEALTHY_MS = 60_000;
/** The SDK's 5 s would end a healthy connection whenever this process is busy. */
const PONG_TIMEOUT_MS = 30_000;

export const logger = {
  ...silentLogger,
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

type Listener = {
  appToken: string;
  clientOptions: WebClientOptions;
  onReady(): void;
  /** The envelope is acknowledged once this resolves. */
  take(envelope: unknown): Promise<void>;
};

function guardedDispatcher(host: Host): Agent {
  return new Agent({
    allowH2: false,
    connect({ protocol, hostname, port }, done) {
      openSocket(host, { protocol, host: hostname, port: Number(port) }).then(
        (socket) => done(null, socket),
        (error: Error) => done(error, null),
      );
    },
  });
}

/** Holds a Socket Mode connection until the host stops. */
export async function listen(host: Host, listener: Listener): Promise<void> {
  while (!host.signal.aborted) {
    const startedAt = Date.now();
    await listenOnce(host, listener);
    if (!host.signal.aborted && Date.now() - startedAt < HEALTHY_MS) {
      throw new Error('The connection to Slack dropped.');
    }
  }
}

async function listenOnce(host: Host, listener: Listener): Promise<void> {
  const dispatcher = guardedDispatcher(host);
  const client = new SocketModeClient({
    appToken: listener.appToken,
    clientOptions: listener.clientOptions,
    dispatcher,
    logger,
    clientPingTimeout: PONG_TIMEOUT_MS,
    // The SDK's own reconnection fails as an unhandled rejection, which would end the process.
    autoReconnectEnabled: false,
  });
  const closed = new AbortController();
  const { promise: failed, reject } = Promise.withResolvers<never>();
  client
    .on('connected', () => listener.onReady())
    .on('disconnected', () => closed.abort())
    .on('slack_event', (envelope: { ack(): Promise<void> }) => {
      listener
        .take(envelope)
        .then(() => envelope.ack())
        .catch((error: unknown) =>
          host.log.warn({ err: error }, 'a Slack event was not acknowledged'),
        );
    });
  client.start().catch(explain).catch(reject);
  try {
    await untilStopped(AbortSignal.any([host.signal, closed.signal]), failed);
  } finally {
    await client.disconnect();
    await dispatcher.destroy();
  }
}

import { once } from 'node:events';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP, Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { AppError } from '#libs/contracts';
import { BlockedError, readBody } from '#libs/outbound';
import { type Host, PlatformError } from './adapter.ts';

type Network = Pick<Host, 'outbound' | 'trusted' | 'signal'>;

const CONNECT_TIMEOUT_MS = 15_000;
const IDLE_TIMEOUT_MS = 30_000;

const isSecure = (protocol: string) => protocol === 'https:' || protocol === 'wss:';

/** A connection through the guard, for SDKs that bring their own client. */
export async function openSocket(
  { outbound, trusted, signal: stopped }: Network,
  { protocol, host, port }: { protocol: string; host: string; port: number },
): Promise<Socket> {
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(CONNECT_TIMEOUT_MS)]);
  const to = { host, port: port || (isSecure(protocol) ? 443 : 80) };
  const socket = (await outbound.connect({ ...to, trusted, signal })).setNoDelay();
  if (!isSecure(protocol)) return socket;
  const secured = connectTls({ socket, host, servername: isIP(host) ? undefined : host });
  try {
    await once(secured, 'secureConnect', { signal });
    return secured;
  } catch (error) {
    secured.destroy();
    throw error;
  }
}

/**
 * An agent for `ws` or axios whose every connection passes the guard. It uses TLS if `url` does.
 * `onEnd` hears of each connection that fails or closes.
 */
export function socketAgent(
  network: Network,
  url: string,
  onEnd?: (error?: Error) => void,
): HttpAgent {
  const { protocol } = new URL(url);
  const Agent = isSecure(protocol) ? HttpsAgent : HttpAgent;
  const agent: HttpAgent = new Agent({ keepAlive: true, timeout: IDLE_TIMEOUT_MS });
  agent.createConnection = ({ host, port }, done?: (error: Error | null, to: Socket) => void) => {
    openSocket(network, { protocol, host: host ?? '', port: Number(port) }).then(
      (socket) =>
        done?.(
          null,
          socket.once('close', () => onEnd?.()),
        ),
      (error: Error) => {
        onEnd?.(error);
        done?.(error, new Socket());
      },
    );
    return undefined;
  };
  return agent;
}

type Download = {
  headers?: Record<string, string>;
  /** Gives the platform's own reason for an answer other than 200. */
  explain?: (statusCode: number, body: Buffer) => PlatformError | undefined;
};

/** Downloads media through the guard. Errors do not hold the address, which is often a secret. */
export async function fetchBytes(
  { outbound, trusted, signal }: Network,
  url: string,
  maxBytes: number,
  { headers, explain }: Download = {},
): Promise<{ bytes: Buffer; headers: Record<string, string | string[] | undefined> }> {
  try {
    const options = { trusted, headers, signal, idleTimeoutMs: IDLE_TIMEOUT_MS };
    const response = await outbound.request(url, options);
    if (response.statusCode !== 200) {
      const body = await readBody(response, 2 ** 20);
      throw explain?.(response.statusCode, body) ?? explainStatus(response.statusCode);
    }
    return { bytes: await readBody(response, maxBytes), headers: response.headers };
  } catch (error) {
    if (error instanceof BlockedError) throw new PlatformError('refused', error.message);
    if (error instanceof AppError && error.code === 'TOO_LARGE') throw tooLarge(maxBytes);
    throw error;
  }
}

export function tooLarge(maxBytes: number): PlatformError {
  return new PlatformError('refused', `The file is over ${Math.round(maxBytes / 2 ** 20)} MB.`);
}

function explainStatus(statusCode: number): PlatformError {
  const kind = statusCode === 429 || statusCode >= 500 ? 'retry' : 'refused';
  return new PlatformError(kind, `The download failed with HTTP ${statusCode}.`);
}

/** Resolves when `signal` aborts, unless `ended` rejects first. */
export async function untilStopped(signal: AbortSignal, ended?: Promise<never>): Promise<void> {
  const { promise: stopped, resolve } = Promise.withResolvers<void>();
  const stop = () => resolve();
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  try {
    await Promise.race(ended ? [stopped, ended] : [stopped]);
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

const ignore = () => {};

/** For SDKs, whose own logs hold tokens, addresses with tickets, and people's messages. */
export const silentLogger = {
  trace: ignore,
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
};

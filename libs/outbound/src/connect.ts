import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { isPublicAddress } from './addresses.ts';
import { privateAddress, publicLookup } from './guard.ts';

const CONNECT_TIMEOUT_MS = 30_000;

/** `hostname` is as a URL gives it. Unless `mayBePrivate`, only a public address is reached. */
export async function openSocket(
  { hostname, port }: { hostname: string; port: number },
  mayBePrivate: boolean,
  signal: AbortSignal = AbortSignal.timeout(CONNECT_TIMEOUT_MS),
): Promise<Socket> {
  const host = hostname.replace(/^\[(.*)\]$/, '$1');
  if (!mayBePrivate && isIP(host) && !isPublicAddress(host)) throw privateAddress(host);
  const socket = connect({ host, port, lookup: mayBePrivate ? undefined : publicLookup });
  try {
    await once(socket, 'connect', { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

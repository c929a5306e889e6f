import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { buildConnector } from 'undici';
import { isPublicAddress } from './addresses.ts';

/** The client would not make this request. The message says why, and is safe to show. */
export class BlockedError extends Error {
  override readonly name = 'BlockedError';
}

export function privateAddress(host: string): BlockedError {
  return new BlockedError(
    `${host} is a private or reserved address. To allow it, the operator can add it to ROOKERY_ALLOW_HOSTS.`,
  );
}

// The socket connects to the very addresses that were checked, so DNS cannot change in between.
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === 'string' ? [found] : found.map((entry) => entry.address);
    callback(addresses.every(isPublicAddress) ? null : privateAddress(hostname), found, family);
  });
};

/** Opens connections to public addresses only. */
export function publicConnector(): buildConnector.connector {
  const connect = buildConnector({ lookup: publicLookup });
  return (options, callback) => {
    // Node skips the lookup for a literal address.
    if (isIP(options.hostname) && !isPublicAddress(options.hostname)) {
      queueMicrotask(() => callback(privateAddress(options.hostname), null));
      return;
    }
    connect(options, callback);
  };
}

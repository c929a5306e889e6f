import { BlockedError } from './guard.ts';

export type Hop = {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | undefined;
  trusted: boolean;
};

export const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

// Keys travel under many header names, so only headers known to hold none may change origin.
const HARMLESS_HEADER = /^(accept|accept-encoding|accept-language|range|user-agent)$/i;

export function webUrl(address: string | URL, base?: URL): URL {
  const url = URL.parse(String(address), base?.href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new BlockedError('The address must be a URL that starts with http:// or https://.');
  }
  return url;
}

export function followRedirect(hop: Hop, status: number, location: string): Hop {
  const url = webUrl(location, hop.url);
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
  const next = becomesGet
    ? {
        ...hop,
        url,
        method: 'GET',
        body: undefined,
        headers: keepHeaders(hop, (name) => !/^content-/i.test(name)),
      }
    : { ...hop, url };
  if (url.origin === hop.url.origin) return next;
  if (next.body !== undefined) {
    throw new BlockedError(
      `${hop.url.origin} redirects to ${url.origin}, and a request's content is never passed on to another site. If that is the right address, use it directly.`,
    );
  }
  // The operator chose the first address, not the places that it points to.
  return {
    ...next,
    trusted: false,
    headers: keepHeaders(hop, (name) => HARMLESS_HEADER.test(name)),
  };
}

function keepHeaders(hop: Hop, keep: (name: string) => boolean): Hop['headers'] {
  return Object.fromEntries(Object.entries(hop.headers).filter(([name]) => keep(name)));
}

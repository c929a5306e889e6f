import type { Socket } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import { AllowList, parseHost } from './allow-list.ts';
import { openSocket } from './connect.ts';
import { BlockedError, publicConnector } from './guard.ts';
import { followRedirect, type Hop, REDIRECT_STATUSES, webUrl } from './redirects.ts';

export type OutboundRequest = {
  /** True only when the operator set the address. False when a member or a model supplied it. */
  trusted: boolean;
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
  /** The longest wait for the headers or the next bytes: 5 minutes unless set, 0 for no limit. */
  idleTimeoutMs?: number;
  /** With `manual`, a redirect is returned instead of followed. */
  redirect?: 'follow' | 'manual';
};

/** `url` is where the answer came from. Read or `dump()` the body, to free the connection. */
export type OutboundResponse = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers' | 'body'> & {
  url: URL;
};

const MAX_REDIRECTS = 10;
const BODILESS_STATUSES = new Set([204, 205, 304]);

/** The one client for HTTP that leaves the deployment. Make one per process and share it. */
export class Outbound {
  readonly #allowList: AllowList;
  // Two pools, so that an untrusted request never reuses a connection that was not checked.
  readonly #open = new Agent();
  readonly #guarded = new Agent({ connect: publicConnector() });

  constructor({ allowHosts }: { allowHosts: string[] }) {
    this.#allowList = new AllowList(allowHosts);
  }

  /** Rejects with a `BlockedError` when the address, or one that it redirects to, is refused. */
  async request(url: string | URL, options: OutboundRequest): Promise<OutboundResponse> {
    const { trusted, method = 'GET', headers = {}, body } = options;
    let hop: Hop = { url: webUrl(url), method, headers, body, trusted };
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.#send(hop, options);
      const { location } = response.headers;
      const redirected = REDIRECT_STATUSES.has(response.statusCode) && typeof location === 'string';
      if (!redirected || options.redirect === 'manual') return response;
      await response.body.dump();
      hop = followRedirect(hop, response.statusCode, location);
    }
    throw new BlockedError(`${hop.url.host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  /** A TCP connection under the same rules. The caller closes it. */
  async connect(
    to: { host: string; port: number } & Pick<OutboundRequest, 'trusted' | 'signal'>,
  ): Promise<Socket> {
    const { port, trusted, signal } = to;
    const hostname = parseHost(to.host)?.hostname;
    if (!hostname) throw new BlockedError(`"${to.host}" is not a host.`);
    const mayBePrivate = trusted || this.#allowList.has(new URL(`http://${hostname}:${port}`));
    return openSocket({ hostname, port }, mayBePrivate, signal);
  }

  /** A `fetch` under the same rules, for SDKs that accept one. */
  fetcher({ trusted }: { trusted: boolean }): typeof fetch {
    return async (input, init) => {
      const request = new Request(input, init);
      const response = await this.request(request.url, {
        trusted,
        method: request.method,
        headers: Object.fromEntries(request.headers),
        body: request.body ? await request.bytes() : undefined,
        // A Request's own signal stops following the caller's once the Request is collected.
        signal: init?.signal ?? (input instanceof Request ? input.signal : undefined),
        redirect: request.redirect === 'follow' ? 'follow' : 'manual',
      });
      return toFetchResponse(response);
    };
  }

  /** Ends every connection, including requests in flight. */
  async close(): Promise<void> {
    await Promise.all([this.#open.destroy(), this.#guarded.destroy()]);
  }

  async #send(hop: Hop, { signal, idleTimeoutMs }: OutboundRequest): Promise<OutboundResponse> {
    const { url } = hop;
    const agent = hop.trusted || this.#allowList.has(url) ? this.#open : this.#guarded;
    const { statusCode, headers, body } = await agent.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: hop.method,
      headers: hop.headers,
      body: hop.body,
      signal,
      headersTimeout: idleTimeoutMs,
      bodyTimeout: idleTimeoutMs,
    });
    return { statusCode, headers, body, url };
  }
}

async function toFetchResponse({ statusCode, headers, body }: OutboundResponse): Promise<Response> {
  const init = {
    status: statusCode,
    headers: Object.entries(headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
  };
  if (!BODILESS_STATUSES.has(statusCode)) return new Response(body.body, init);
  await body.dump();
  return new Response(null, init);
}

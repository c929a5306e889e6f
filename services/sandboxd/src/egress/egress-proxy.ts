import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { BlockedError, type Outbound, parseHost } from '#libs/outbound';
import { HostList } from '#libs/sandbox';

export type Destination = { host: string; port: number };

const HOP_HEADERS = new Set(['host', 'connection', 'proxy-connection', 'proxy-authorization']);

/**
 * One sandbox's only way out: an HTTP proxy that listens on no port. Its clients come over the
 * sandbox's own wire, so no other sandbox or program can use its hosts.
 */
export class EgressProxy {
  readonly refusalListeners = new Set<(destination: Destination) => void>();
  readonly #outbound: Outbound;
  readonly #server = createServer({ requestTimeout: 0 });
  readonly #upstreams = new Map<Duplex, Destination>();
  /** Those of commands that still run. */
  readonly #held = new Set<HostList>();
  #latest = new HostList([]);

  constructor(outbound: Outbound) {
    this.#outbound = outbound;
    this.#server.on('request', (asked, answer) => {
      this.#forward(asked, answer).catch((error: unknown) => {
        const { status, text } = explain(error);
        answer.writeHead(status, { connection: 'close' }).end(text);
      });
    });
    this.#server.on('connect', (asked: IncomingMessage, client: Duplex, head: Buffer) => {
      this.#tunnel(asked, client, head).catch((error: unknown) => {
        const { status, text } = explain(error);
        client.resume().end(`HTTP/1.1 ${status} Not connected\r\nconnection: close\r\n\r\n${text}`);
      });
    });
  }

  names(host: string): boolean {
    return [this.#latest, ...this.#held].some((hosts) => hosts.names(host));
  }

  /** Replaces every host, also those that running commands were given. */
  allow(hosts: HostList): void {
    this.#held.clear();
    this.#latest = hosts;
    this.#cutOthers();
  }

  /** Replaces the hosts of commands that have ended. No later command takes these until released. */
  hold(hosts: HostList): () => void {
    this.#held.add(hosts);
    this.#latest = hosts;
    this.#cutOthers();
    return () => {
      this.#held.delete(hosts);
      this.#cutOthers();
    };
  }

  serve(client: Duplex): void {
    this.#server.emit('connection', client);
  }

  close(): void {
    this.allow(new HostList([]));
  }

  #allows({ host, port }: Destination): boolean {
    return [this.#latest, ...this.#held].some((hosts) => hosts.allows(host, port));
  }

  #cutOthers(): void {
    for (const [upstream, destination] of this.#upstreams) {
      if (!this.#allows(destination)) upstream.destroy();
    }
  }

  async #tunnel(asked: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const target = parseHost(asked.url ?? '');
    if (!target?.port) throw new BlockedError('CONNECT needs a host and a port.');
    const upstream = await this.#connect({ host: target.hostname, port: target.port });
    client.write('HTTP/1.1 200 Connected\r\n\r\n');
    upstream.write(head);
    if (client.destroyed) upstream.destroy();
    client.once('close', () => upstream.destroy()).pipe(upstream);
    // A server may close long before a slow client has taken all that it sent.
    upstream.pipe(client).once('finish', () => client.destroy());
    upstream.on('error', () => {}).once('close', () => client.end());
  }

  async #forward(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    const url = URL.parse(asked.url ?? '');
    if (url?.protocol !== 'http:') throw new BlockedError('Ask for an http URL, or use CONNECT.');
    const upstream = await this.#connect({ host: url.hostname, port: Number(url.port || 80) });
    if (answer.destroyed) upstream.destroy();
    answer.once('close', () => upstream.destroy());
    const kept = Object.entries(asked.headers).filter(([name]) => !HOP_HEADERS.has(name));
    const sent = request({
      createConnection: () => upstream,
      method: asked.method,
      path: url.pathname + url.search,
      // The URL's host and not the client's header, which could name another site on that server.
      headers: { ...Object.fromEntries(kept), host: url.host },
    });
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      asked.pipe(sent.once('response', resolve).on('error', reject));
    });
    answer.writeHead(response.statusCode ?? 502, response.rawHeaders);
    pipeline(response, answer, () => {});
  }

  async #connect(destination: Destination): Promise<Duplex> {
    const { host, port } = destination;
    const refusal = new BlockedError(`${host} is not among the hosts that this sandbox may reach.`);
    // Before any lookup, since a name alone can carry data out.
    if (!this.#allows(destination)) {
      for (const listener of this.refusalListeners) listener(destination);
      throw refusal;
    }
    const upstream = await this.#outbound.connect({ host, port, trusted: false });
    if (!this.#allows(destination)) {
      upstream.destroy();
      throw refusal;
    }
    this.#upstreams.set(upstream, destination);
    return upstream.once('close', () => this.#upstreams.delete(upstream));
  }
}

function explain(error: unknown) {
  if (error instanceof BlockedError) return { status: 403, text: `${error.message}\n` };
  return { status: 502, text: `The host did not answer (${String(error)}).\n` };
}

import { isIPv6 } from 'node:net';

const ENTRY = /^(\[[^\]]+\]|[^\s:/@*?#\\]+)(?::(\d+))?$/;

/** The private hosts that the operator has opened to members and agents. */
export class AllowList {
  readonly #entries: Set<string>;

  constructor(entries: string[]) {
    this.#entries = new Set(entries.map((entry) => canonical(entry.trim())));
  }

  has(url: URL): boolean {
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    return this.#entries.has(url.hostname) || this.#entries.has(`${url.hostname}:${port}`);
  }
}

/** Reads `host` or `host:port`, and gives the host as a URL would spell it. */
export function parseHost(entry: string) {
  const [, host, port] = ENTRY.exec(isIPv6(entry) ? `[${entry}]` : entry) ?? [];
  const url = host ? URL.parse(`http://${host}:${port ?? ''}`) : null;
  return url ? { hostname: url.hostname, port: port ? Number(port) : undefined } : undefined;
}

function canonical(entry: string): string {
  const host = parseHost(entry);
  if (!host) {
    throw new Error(
      `ROOKERY_ALLOW_HOSTS holds "${entry}". Write each entry as a host or host:port, such as wiki.internal or 10.0.0.5:11434.`,
    );
  }
  return host.port === undefined ? host.hostname : `${host.hostname}:${host.port}`;
}

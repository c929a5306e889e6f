import { AppError, clip } from '#libs/contracts';
import { parseHost } from '#libs/outbound';

type Entry = { hostname: string; port: number | undefined; withSubdomains: boolean };

/** The hosts that a sandbox may ask the proxy for. */
export class HostList {
  readonly #entries: Entry[];
  readonly #allowsAny: boolean;

  constructor(hosts: string[]) {
    this.#allowsAny = hosts.includes('*');
    this.#entries = hosts.filter((host) => host !== '*').map(parseEntry);
  }

  /** `hostname` is as a URL gives it. */
  allows(hostname: string, port: number): boolean {
    return (
      this.#allowsAny ||
      this.#entries.some(
        (entry) =>
          (entry.port ?? port) === port &&
          (entry.withSubdomains
            ? hostname.endsWith(`.${entry.hostname}`)
            : hostname === entry.hostname),
      )
    );
  }

  /** Whether an entry is for this very host. */
  names(host: string): boolean {
    const hostname = parseHost(host)?.hostname;
    return this.#entries.some((entry) => entry.hostname === hostname);
  }
}

function parseEntry(entry: string): Entry {
  const withSubdomains = entry.startsWith('*.');
  const host = parseHost(withSubdomains ? entry.slice(2) : entry);
  if (host) return { ...host, withSubdomains };
  const advice = 'Write it as example.com, example.com:8443 or *.example.com.';
  throw new AppError('INVALID', `"${clip(entry, 100)}" is not a host. ${advice}`);
}

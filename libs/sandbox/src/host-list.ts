import { AppError, clip } from '#libs/contracts';
import { parseHost } from '#libs/outbound';

type Entry = { hostname: string; port: number | undefined; withSubdomains: boolean };

/** Only an entry with no port allows it. */
const ANY_PORT = -1;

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

  /** Whether adding this entry would allow nothing more. */
  covers(given: string): boolean {
    if (this.#allowsAny || given === '*') return this.#allowsAny;
    const { hostname, port, withSubdomains } = parseEntry(given);
    const name = withSubdomains ? `*.${hostname}` : hostname;
    return this.allows(name, port ?? ANY_PORT);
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

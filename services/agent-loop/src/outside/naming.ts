import { hash } from 'node:crypto';

/** With or without its scheme. Chinese puts no space after an address, so its punctuation ends one. */
const ADDRESS =
  /(?<![\w.@/-])(?:https?:\/\/[\w-]+(?:\.[\w-]+)*|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?][^\s<>"`\]，。；：！？、（）“”「」《》]*)?/gi;
const CLOSING = /[.,;:!?)'*_]$/;
const MAX_CLOSING_MARKS = 4;

function isUrl(destination: string): boolean {
  return /^https?:\/\//i.test(destination);
}

function parse(address: string): URL | null {
  return URL.parse(isUrl(address) ? address : `https://${address}`);
}

/**
 * The same for two URLs only if neither says more to the site than the other. Any difference in
 * host, path or query could carry data. Null for a bare host.
 */
export function digestOf(destination: string): string | null {
  const url = isUrl(destination) && parse(destination);
  return url ? digestOfUrl(url) : null;
}

function digestOfUrl({ username, password, host, pathname, search }: URL): string {
  const parts = [username, password, host, pathname.replace(/\/$/, ''), search];
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

/** Where an address ends in a sentence is not certain, so each likely end counts. */
function readingsOf(written: string): string[] {
  return [written, written.split(/[^!-~]/, 1).join('')].flatMap((longest) => {
    const readings = [longest];
    for (let rest = longest; CLOSING.test(rest) && readings.length <= MAX_CLOSING_MARKS;) {
      rest = rest.slice(0, -1);
      readings.push(rest);
    }
    return readings;
  });
}

function hostForms({ hostname, port, protocol }: URL): string[] {
  return [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
}

/** A URL is named only in full. A bare host is named by any address on it. */
export function namedIn(texts: string[]): (destination: string) => boolean {
  const urls = texts
    .flatMap((text) => text.match(ADDRESS) ?? [])
    .flatMap(readingsOf)
    .flatMap((reading) => parse(reading) ?? []);
  const digests = new Set(urls.map(digestOfUrl));
  const hosts = new Set(urls.flatMap(hostForms));
  return (destination) => {
    const digest = digestOf(destination);
    return digest ? digests.has(digest) : hosts.has(destination.toLowerCase());
  };
}

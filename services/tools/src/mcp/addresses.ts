/** Links are sought in pieces of bounded length, since the search is quadratic at worst. */
const PIECE = /\S{1,1000}/g;
const BARE_IP = /(?<![\w./@-])\d{1,3}(?:\.\d{1,3}){3}\b/g;
/** These endings are also top-level domains. */
const FILE_NAME = /^[^./]+\.(?:md|py|sh|rs|pl|tf|cc|java|zip|mov)$/i;

/** A server may fetch any address that it is given, so each counts as a destination. */
export async function addressesIn(given: unknown): Promise<string[]> {
  const { find } = await import('linkifyjs');
  const linksIn = (piece: string) =>
    find(piece.replaceAll(BARE_IP, 'http://$&'), 'url')
      .filter(({ value }) => !FILE_NAME.test(value))
      .flatMap(({ href }) => webUrl(href));
  const addresses = textsIn(given).flatMap((text) => {
    // A value that starts as a URL may be sent whole, with its spaces.
    const whole = webUrl(text);
    const rest = whole.length > 0 ? text.replace(/^\S+/, '') : text;
    return [...whole, ...(rest.match(PIECE) ?? []).flatMap(linksIn)];
  });
  return [...new Set(addresses)];
}

function webUrl(text: string): string[] {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) ? [url.href] : [];
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value.trim()];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

import type { IncomingMessage } from 'node:http';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import type { Session } from '#libs/contracts';

/** Browsers share cookies between the ports of a host, so the name holds the port that they use. */
function cookieName({ headers }: IncomingMessage): string {
  const port = /:(\d+)$/.exec(headers.host ?? '')?.[1];
  return port ? `rookery_session_${port}` : 'rookery_session';
}

export function readSessionCookie(request: IncomingMessage): string | undefined {
  return parseCookie(request.headers.cookie ?? '')[cookieName(request)] || undefined;
}

/** Null clears the cookie. */
export function writeSessionCookie(reply: FastifyReply, session: Session | null): void {
  const { raw, protocol } = reply.request;
  if (isCrossOrigin(raw)) return;
  const cookie = stringifySetCookie({
    name: cookieName(raw),
    value: session?.token ?? '',
    path: '/',
    httpOnly: true,
    sameSite: 'lax',
    secure: protocol === 'https' || raw.headers.origin?.startsWith('https:'),
    expires: new Date(session?.expiresAt ?? 0),
  });
  void reply.header('set-cookie', cookie);
}

/**
 * Whether a page of another origin made the browser send this. SameSite alone would let in other
 * ports and subdomains. A page can set none of these headers without a CORS grant, and gets none.
 */
export function isCrossOrigin({ headers }: IncomingMessage): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site !== 'same-origin' && site !== 'none';
  if (!headers.origin) return false;
  const host = URL.parse(headers.origin)?.host;
  return !host || (host !== headers.host && host !== headers['x-forwarded-host']);
}

import { isIPv6 } from 'node:net';
import { freePort, SetupError } from '#libs/programs';

const MAX_PORT = 65_535;
const WILDCARD_HOSTS = new Set(['0.0.0.0', '::']);

/**
 * Where Rookery is to listen, and the link that reaches it from this machine. Refuses an address
 * that it could not listen on.
 * @param {NodeJS.ProcessEnv} env
 */
export async function freeAddress(env) {
  const host = env.ROOKERY_HOST || '127.0.0.1';
  const portText = env.ROOKERY_PORT || '7665';
  const port = Number(portText);
  if (!/^\d+$/.test(portText) || port < 1 || port > MAX_PORT) {
    throw new SetupError(`ROOKERY_PORT must be a number from 1 to ${MAX_PORT}, not "${portText}".`);
  }
  await freePort(host, port).catch((/** @type {NodeJS.ErrnoException} */ error) => {
    throw new SetupError(whyNot(error.code, host, port));
  });
  const linkHost = WILDCARD_HOSTS.has(host) ? '127.0.0.1' : host;
  return { host, port, url: `http://${isIPv6(linkHost) ? `[${linkHost}]` : linkHost}:${port}` };
}

/**
 * @param {string | undefined} code
 * @param {string} host
 * @param {number} port
 */
function whyNot(code, host, port) {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what is using it, or set ROOKERY_PORT.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Set ROOKERY_PORT to 1024 or above.`;
    default:
      return `ROOKERY_HOST must be an address of this machine, not "${host}" (${code}).`;
  }
}

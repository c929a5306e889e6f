import { once } from 'node:events';
import { createServer } from 'node:net';

/** A port that was free a moment ago. With `port`, that one, or the error from listening on it. */
export async function freePort(host = '127.0.0.1', port = 0) {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, 'listening');
  const address = server.address();
  await once(server.close(), 'close');
  return typeof address === 'object' && address ? address.port : port;
}

import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves on loopback, and keeps each request. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const stop = () => server.close().closeAllConnections();
  return { host, url: `http://${host}`, requests, stop, [Symbol.dispose]: stop };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { BlockedError, Outbound } from './index.ts';

const cleanups = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

function client(...allowHosts) {
  const outbound = new Outbound({ allowHosts });
  cleanups.push(() => outbound.close());
  return outbound;
}

async function site(answer = (_, response) => response.end('hello')) {
  const seen = [];
  const server = createServer((request, response) => {
    const { method, headers, socket } = request;
    void text(request).then((body) => {
      seen.push({ method, headers, socket, body });
      answer(request, response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

const redirectTo = (location, status = 302) =>
  site((_, response) => response.writeHead(status, { location }).end());

it('reaches a private address that the operator set, and keeps the connection', async () => {
  const [outbound, local] = [client(), await site()];
  for (let count = 0; count < 5; count++) {
    const response = await outbound.request(local.url, { trusted: true });
    expect(await response.body.text()).toBe('hello');
  }
  expect(new Set(local.seen.map((request) => request.socket)).size).toBeLessThan(5);
});

it.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  'refuses %s from a member, even after a trusted request to it',
  async (host) => {
    const [outbound, local] = [client(), await site()];
    await (await outbound.request(local.url, { trusted: true })).body.dump();
    const refused = outbound.request(`http://${host}:${local.port}`, { trusted: false });
    await expect(refused).rejects.toThrow(BlockedError);
    await expect(refused).rejects.toThrow('ROOKERY_ALLOW_HOSTS');
    expect(local.seen).toHaveLength(1);
  },
);

it('opens only the listed port', async () => {
  const [listed, other] = [await site(), await site()];
  const outbound = client(listed.host);
  expect((await outbound.request(listed.url, { trusted: false })).statusCode).toBe(200);
  await expect(outbound.request(other.url, { trusted: false })).rejects.toThrow(BlockedError);
});

it.each([true, false])('refuses a redirect to a private address (trusted: %s)', async (trusted) => {
  const target = await site();
  const first = await redirectTo(target.url);
  const outbound = client(first.host);
  await expect(outbound.request(first.url, { trusted })).rejects.toThrow('ROOKERY_ALLOW_HOSTS');
  await expect(outbound.fetcher({ trusted })(first.url)).rejects.toThrow('ROOKERY_ALLOW_HOSTS');
  expect(target.seen).toEqual([]);
});

it('sends no credential to another origin', async () => {
  const target = await site();
  const first = await redirectTo(`${target.url}/moved`);
  const response = await client(target.host).request(first.url, {
    trusted: true,
    method: 'POST',
    body: 'secret',
    headers: { Authorization: 'secret', 'x-api-key': 'secret', accept: 'text/plain' },
  });
  expect(response.url.href).toBe(`${target.url}/moved`);
  expect(target.seen).toMatchObject([
    { method: 'GET', body: '', headers: { accept: 'text/plain' } },
  ]);
  expect(JSON.stringify(target.seen[0].headers)).not.toContain('secret');
});

it('repeats a body within an origin, and never beyond it', async () => {
  const target = await site();
  const first = await site((request, response) =>
    response.writeHead(307, { location: request.url === '/' ? '/next' : target.url }).end(),
  );
  const post = { trusted: true, method: 'POST', body: 'secret', headers: { 'x-api-key': 'key' } };
  await expect(client(target.host).request(first.url, post)).rejects.toThrow('never passed on');
  expect(first.seen[1]).toMatchObject({ body: 'secret', headers: { 'x-api-key': 'key' } });
  expect(target.seen).toEqual([]);
});

it('stops a redirect loop, and refuses other schemes', async () => {
  const [loop, odd] = [await redirectTo('/'), await redirectTo('data:text/plain,hello')];
  await expect(client().request(loop.url, { trusted: true })).rejects.toThrow('more than 10 times');
  await expect(client().request(odd.url, { trusted: true })).rejects.toThrow('http:// or https://');
});

it('gives SDKs a fetch that sends, streams and aborts', async () => {
  const local = await site((request, response) =>
    request.method === 'DELETE'
      ? response.writeHead(204).end()
      : response.writeHead(201, { 'x-kind': 'stream' }).write('first'),
  );
  const fetch = client().fetcher({ trusted: true });
  expect((await fetch(local.url, { method: 'DELETE' })).status).toBe(204);

  const stop = new AbortController();
  const response = await fetch(local.url, { method: 'POST', body: '你好', signal: stop.signal });
  expect([response.status, response.headers.get('x-kind')]).toEqual([201, 'stream']);
  expect(local.seen[1].body).toBe('你好');
  const reader = response.body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('first');
  stop.abort(new Error('stopped'));
  await expect(reader.read()).rejects.toThrow('stopped');
});

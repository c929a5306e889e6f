import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export const KEY = 'outside-test-key';
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
/** A moment of silence. */
export const WAV = Buffer.concat([
  Buffer.from('UklGRkQAAABXQVZFZm10IBAAAAABAAEAgD4AAAB9AAACABAAZGF0YSAAAAA=', 'base64'),
  Buffer.alloc(32),
]);

const open = [];

export function stopFakes() {
  for (const stop of open.splice(0)) stop();
}

export const html = (body, headers = {}) =>
  new Response(body, { headers: { 'content-type': 'text/html', ...headers } });
const json = (body, status = 200) => Response.json(body, { status });

/** A loopback server. `answer` gets a URL and a Request. `asked` lists each path with its query. */
export async function startSite(answer) {
  const asked = [];
  const serve = async (incoming, outgoing) => {
    const { method, headers } = incoming;
    asked.push(incoming.url);
    const url = new URL(incoming.url, `http://${headers.host}`);
    const body = method === 'POST' ? await buffer(incoming) : undefined;
    const reply = await answer(url, new Request(url, { method, headers, body }));
    outgoing.writeHead(reply.status, Object.fromEntries(reply.headers));
    outgoing.end(Buffer.from(await reply.arrayBuffer()));
  };
  const server = createServer((incoming, outgoing) => void serve(incoming, outgoing));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const stop = () => server.close().closeAllConnections();
  open.push(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, asked, stop };
}

/** `hits` are `{ title, url, text }`. JSON is off in a new instance. */
export function startSearxng(hits, { formats = ['json'], failed = [] } = {}) {
  return startSite(({ pathname, searchParams }) => {
    const query = searchParams.get('q');
    if (pathname !== '/search') return new Response('Not found', { status: 404 });
    if (!formats.includes(searchParams.get('format'))) return new Response('', { status: 403 });
    if (!query) return json({ error: 'No query' }, 400);
    if (/(^|\s)!!/.test(query)) return Response.redirect('http://127.0.0.1/elsewhere', 302);
    const results = hits.map(({ text, ...hit }) => ({ ...hit, content: text, engine: 'test' }));
    return json({ query, results, answers: [], unresponsive_engines: failed });
  });
}

/** It refuses the first `busyFor` requests, as Brave does those past a second's allowance. */
export function startBrave(hits, { busyFor = 0 } = {}) {
  const refuse = (status, code, detail) =>
    json({ type: 'ErrorResponse', error: { status, code, detail } }, status);
  return startSite(({ pathname, searchParams }, { headers }) => {
    const query = searchParams.get('q') ?? '';
    if (pathname !== '/web/search') return refuse(404, 'NOT_FOUND', 'Not found.');
    if (headers.get('x-subscription-token') !== KEY) {
      return refuse(422, 'SUBSCRIPTION_TOKEN_INVALID', 'The subscription token is invalid.');
    }
    if (!query || query.length > 400 || query.split(' ').length > 50) {
      return refuse(422, 'VALIDATION', 'Unable to validate request parameter(s)');
    }
    if (busyFor-- > 0) return refuse(429, 'RATE_LIMITED', 'Request rate limit exceeded.');
    const marked = (text) =>
      searchParams.get('text_decorations') === 'false' ? text : `<strong>${text}</strong>`;
    const results = hits.map(({ text, ...hit }) => ({ ...hit, description: marked(text) }));
    return json({ type: 'search', ...(results.length > 0 && { web: { results } }) });
  });
}

/** `image` is the one entry of `data`. */
export function startOpenAi({
  image = { b64_json: PNG.toString('base64') },
  heard = 'Hello.',
} = {}) {
  const refuse = (status, message) => json({ error: { message } }, status);
  return startSite(async ({ pathname }, request) => {
    const key = request.headers.get('authorization')?.replace('Bearer ', '');
    if (key !== KEY) return refuse(401, `Incorrect API key provided: ${key}`);
    if (pathname === '/images/generations') {
      const { model, prompt, size: _, ...others } = await request.json();
      if (Object.keys(others).length > 0) return refuse(400, 'Unknown parameter.');
      if (model !== 'painter' || !prompt) return refuse(400, 'Invalid model or prompt.');
      return json({ created: 1, data: [image] });
    }
    if (pathname !== '/audio/transcriptions') return refuse(404, 'Invalid URL.');
    const form = await request.formData();
    if (form.get('model') !== 'listener') return refuse(400, 'Invalid model.');
    const isKnown = /\.(flac|mp3|mp4|mpeg|mpga|m4a|ogg|wav|webm)$/.test(form.get('file').name);
    return isKnown ? json({ text: heard }) : refuse(400, 'Invalid file format.');
  });
}

/** A real SMTP server with no TLS. With `hangUp`, it keeps each message and never confirms it. */
export async function startSmtp({ hangUp = false, ...options } = {}) {
  const received = [];
  const sockets = new Set();
  async function keep(stream, { envelope }, done) {
    const message = await PostalMime.parse(await buffer(stream));
    received.push({ ...message, recipients: envelope.rcptTo.map(({ address }) => address) });
    if (hangUp) for (const socket of sockets) socket.destroy();
    else done();
  }
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    logger: false,
    onAuth: ({ password }, _, done) =>
      password === KEY ? done(null, { user: 'team' }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _, done) =>
      done(address.startsWith('nobody@') ? new Error('No such mailbox') : null),
    onData: (stream, session, done) => void keep(stream, session, done),
    ...options,
  });
  server.on('error', () => {});
  server.server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  open.push(() => server.server.close());
  const settings = {
    kind: 'MAIL',
    provider: 'SMTP_PLAIN',
    address: `127.0.0.1:${server.server.address().port}`,
    sender: 'team@example.com',
    username: 'team',
    key: KEY,
  };
  return { received, sockets, settings };
}

export const searchAt = ({ url }) => ({ kind: 'SEARCH', provider: 'SEARXNG', address: url });
export const imagesAt = ({ url }) => ({
  kind: 'IMAGE',
  provider: 'OPENAI',
  address: url,
  model: 'painter',
  key: KEY,
});
export const speechAt = (site) => ({ ...imagesAt(site), kind: 'SPEECH', model: 'listener' });

const withInput = (name, fields) =>
  `mutation ($input: OutsideServiceInput!) { result: ${name}(input: $input) { ${fields} } }`;

export async function saveService(person, input) {
  return (await person.query(withInput('saveOutsideService', 'address hasKey'), { input })).result;
}

export async function testService(person, input) {
  return (await person.query(withInput('testOutsideService', 'ok problem'), { input })).result;
}

export async function useTool(person, name, input) {
  const query = 'mutation ($name: String!, $input: JSON!) { callTool(name: $name, input: $input) }';
  return (await person.query(query, { name, input })).callTool;
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { decode } from '../../services/loopscope/src/otlp/protobuf.ts';

const KINDS = ['UNSPECIFIED', 'INTERNAL', 'SERVER', 'CLIENT', 'PRODUCER', 'CONSUMER'];
const hex = (base64) => Buffer.from(base64, 'base64').toString('hex');

/**
 * Answers in the forms of Tempo 3.0.2 with multitenancy on. It does not evaluate TraceQL: a query
 * with balanced braces matches every trace, which is the worst case for access.
 */
export async function startFakeTempo() {
  const tempo = { received: [], queries: [], down: false, refusals: 0 };
  const toTrace = (id) => {
    const resourceSpans = tempo.received
      .filter(({ span }) => hex(span.traceId) === id)
      .map(({ resource, span }) => {
        const kind = `SPAN_KIND_${KINDS[span.kind]}`;
        const status = span.status?.code === 2 ? { code: 'STATUS_CODE_ERROR' } : {};
        return { resource, scopeSpans: [{ spans: [{ ...span, kind, status }] }] };
      });
    return { trace: resourceSpans.length > 0 ? { resourceSpans } : {}, metrics: {} };
  };
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, 'http://tempo');
    if (tempo.down) return [503, `down ${++tempo.refusals}`];
    if (request.headers['x-scope-orgid'] !== 'studio') return [401, 'no org id'];
    if (pathname === '/v1/traces') {
      const { resourceSpans } = await decode('Request', await buffer(request));
      for (const { resource, scopeSpans } of resourceSpans) {
        tempo.received.push(...scopeSpans[0].spans.map((span) => ({ resource, span })));
      }
      return [200, ''];
    }
    if (pathname !== '/api/search') return [200, JSON.stringify(toTrace(pathname.split('/')[4]))];
    const query = searchParams.get('q');
    tempo.queries.push(query);
    if (query.split('{').length !== query.split('}').length)
      return [400, 'invalid TraceQL query: parse error'];
    const ids = new Set(tempo.received.map(({ span }) => hex(span.traceId).replace(/^0+/, '')));
    return [200, JSON.stringify({ traces: [...ids].map((traceID) => ({ traceID })), metrics: {} })];
  }
  const server = createServer((request, response) => {
    void answer(request).then(([status, body]) => response.writeHead(status).end(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(tempo, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close().closeAllConnections(),
  });
}

import { readFileSync } from 'node:fs';
import { Outbound } from '#libs/outbound';
import { createLog } from '#libs/runtime';
import { Tempo } from '../../services/loopscope/src/tempo/tempo.ts';
import { samplePath } from './folder.ts';

const TRACE_ID = '00ab1111111111111111111111111111';

/** A client that gets a real Tempo's recorded reply. */
function clientAnswered(file) {
  const body = { text: async () => readFileSync(samplePath('tempo', file), 'utf8') };
  const request = async () => ({ statusCode: 200, body });
  const outbound = Object.assign(new Outbound({ allowHosts: [] }), { request });
  return new Tempo(outbound, createLog('test', 'error'), { ROOKERY_TEMPO_URL: 'http://127.0.0.1' });
}

it('reads a trace', async () => {
  const spans = await clientAnswered('trace-v2.json').trace(TRACE_ID);
  const shared = {
    traceId: TRACE_ID,
    service: 'agent-loop',
    startMs: expect.closeTo(1_798_879_822_236, 2),
    durationMs: expect.closeTo(500, 2),
  };
  expect(spans).toMatchObject([
    { ...shared, id: '00a1111111111111', parentId: null, name: 'invoke_agent a', failed: false },
    {
      ...shared,
      id: 'b222222222222222',
      parentId: '00a1111111111111',
      failed: true,
      attributes: { 'gen_ai.usage.input_tokens': 12, zero: 0 },
    },
  ]);
});

it('gives back the zeros that a search drops from an id', async () => {
  expect(await clientAnswered('search.json').search('team', { query: '{}' })).toEqual([TRACE_ID]);
});

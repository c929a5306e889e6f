import { once } from 'node:events';
import {
  callTool,
  callTools,
  closeAfter,
  cutOffCall,
  dieAfter,
  emptyAnswer,
  errorAfter,
  fail,
  firstDifference,
  raw,
  rawEvents,
  say,
  stallAfter,
} from '#libs/fake-model';
import { API_KEY, modelAt, rig, WIRES } from './rig.spec.support.ts';

const image = { mediaType: 'image/png', base64: 'iVBORw0KGgo=' };

describe.each(WIRES)('$provider', (endpoint) => {
  it('streams reasoning apart from the text', async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(say(['你好', ', 🚀'], { reasoning: ['Think', 'ing'] }));
    expect(await chat.ask('Hi')).toMatchObject({
      text: '你好, 🚀',
      reasoning: 'Thinking',
      finish: 'stop',
    });
    expect(chat.streamed).toEqual({ text: ['你好', ', 🚀'], reasoning: ['Think', 'ing'] });
    expect(fake.requests[0]).toMatchObject({ system: chat.system, tools: chat.tools });
  });

  it('sends reasoning back after a restart, extends the request and hits the cache', async () => {
    const { fake, chat } = await rig(endpoint, { requireReasoning: true });
    const calls = ['One', 'Two'].map((title) => ({ name: 'card_create', input: { title } }));
    fake.script(callTools(calls, { text: 'On it.', reasoning: 'Two cards.' }), say('Made'));
    const first = await chat.ask('Plan');
    expect(first.calls.map((call) => JSON.parse(call.arguments))).toEqual([
      { title: 'One' },
      { title: 'Two' },
    ]);

    const second = await chat.ask(undefined, { model: modelAt(fake.url, endpoint) });
    expect(firstDifference(...fake.requests)).toBeNull();
    expect(second.usage).toMatchObject({ cachedTokens: first.usage.inputTokens, estimated: false });
    expect(fake.requests[1].messages[1]).toMatchObject({ text: 'On it.', calls: first.calls });
    // Gemini takes back a signature in place of the reasoning, and the fake has checked that.
    const reasoning = endpoint.provider === 'gemini' ? undefined : 'Two cards.';
    expect(fake.requests[1].messages[1].reasoning).toBe(reasoning);
    expect(fake.requests[1].raw).not.toContain('skip_thought');
  });

  it("keeps one model's reasoning from another", async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(callTool('card_create', {}, { reasoning: 'Private' }), say('Made'));
    await chat.ask('Plan');
    await chat.ask(undefined, {
      model: modelAt(fake.url, { ...endpoint, model: `${endpoint.model}-b` }),
    });
    expect(fake.requests[1].raw).not.toContain('Private');
  });

  it('goes on when the instructions change, and when the tools are taken away', async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(callTool('card_create', { title: 'One' }, { reasoning: 'Hm' }), say('A'), say('B'));
    await chat.ask('Plan');
    chat.system = 'You are brief.';
    expect((await chat.ask()).text).toBe('A');
    chat.tools = [];
    expect((await chat.ask('Summarise')).text).toBe('B');
    expect(fake.requests[2].raw).toContain('One');
  });

  it('never repairs cut-off arguments, and goes on after them and after an empty answer', async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(cutOffCall('card_create', '{"title":"Lau'), emptyAnswer(), say('Fine'));
    const cut = await chat.ask('Plan');
    expect(cut.finish).toBe('length');
    const expected = endpoint.provider === 'gemini' ? [] : ['{"title":"Lau'];
    expect(cut.calls.map((call) => call.arguments)).toEqual(expected);
    expect(await chat.ask('Again')).toMatchObject({ text: '', calls: [], finish: 'stop' });
    expect((await chat.ask('Well?')).text).toBe('Fine');
  });

  it('gives a repeated call id a new one, and maps tool names there and back', async () => {
    const { fake, chat } = await rig(endpoint);
    chat.tools = [{ ...chat.tools[0], name: '1.github/create issue' }];
    fake.respond(({ tools }) => callTools([{ id: 'call_0', name: tools[0].name, arguments: '' }]));
    const calls = [
      ...(await chat.ask('Go')).calls,
      ...(await chat.ask()).calls,
      ...(await chat.ask()).calls,
    ];
    expect(new Set(calls.map(({ id }) => id)).size).toBe(3);
    expect(calls[2]).toMatchObject({ name: '1.github/create issue', arguments: '{}' });
  });

  it('sends images only to a model that takes them', async () => {
    const { fake, chat } = await rig({ ...endpoint, acceptsImages: true });
    fake.respond(() => say('Seen'));
    await chat.ask('Look', { images: [image] });
    await chat.ask('Again', { model: modelAt(fake.url, { ...endpoint, acceptsImages: false }) });
    expect(fake.requests.map(({ messages }) => messages[0])).toEqual([
      { role: 'user', text: 'Look', images: [image] },
      { role: 'user', text: expect.stringContaining('cannot see it'), images: [] },
    ]);
  });

  it('reports usage in one form, and estimates it when there is none', async () => {
    const { fake, chat } = await rig(endpoint);
    const usage = { inputTokens: 900, cachedTokens: 700, cacheWriteTokens: 0, outputTokens: 40 };
    fake.script(say('A', { usage }), say('Some words', { usage: null, finish: 'filtered' }));
    expect((await chat.ask('Hi')).usage).toEqual({ ...usage, estimated: false });
    const second = await chat.ask('Hi');
    expect(second).toMatchObject({ finish: 'filtered', usage: { estimated: true } });
    expect(Math.min(second.usage.inputTokens, second.usage.outputTokens)).toBeGreaterThan(0);
  });

  it.each([
    ['a rate limit', fail(429, { retryAfter: 7 }), { kind: 'rate', retryAfterMs: 7000 }],
    ['an overloaded server', fail(529), { kind: 'server', retryable: true }],
    [
      'an unknown model',
      fail(404),
      { kind: 'rejected', message: expect.stringContaining(endpoint.model) },
    ],
    ['a dropped connection', dieAfter(say('Half')), { kind: 'broken-stream' }],
    ['a stream with no finish', closeAfter(callTool('card_create')), { kind: 'broken-stream' }],
    ['an empty stream', rawEvents([]), { kind: 'broken-stream' }],
    [
      'an error in the stream',
      errorAfter(say('Half')),
      { kind: 'server', message: expect.stringContaining('Overloaded') },
    ],
    ['an event that is not JSON', rawEvents(['{"cut']), { kind: 'broken-stream' }],
    [
      'a web page',
      raw((response) => response.end('<html>Welcome</html>')),
      { kind: 'rejected', message: expect.stringMatching(/web page.*base URL/) },
    ],
  ])('fails once on %s', async (_, turn, error) => {
    const { fake, chat } = await rig(endpoint);
    fake.respond(() => turn);
    await expect(chat.ask('Hi')).rejects.toMatchObject({ name: 'ModelError', ...error });
    expect(fake.requests).toHaveLength(1);
  });

  it('names a wrong key without quoting it', async () => {
    const { chat } = await rig(endpoint, { apiKey: 'another' });
    const error = await chat.ask('Hi').catch((thrown) => thrown);
    expect(error).toMatchObject({
      kind: 'auth',
      retryable: false,
      message: expect.stringContaining('API key'),
    });
    expect(error.stack).not.toContain(API_KEY);
  });

  it('recognises an overflow', async () => {
    const { chat } = await rig(endpoint, { contextWindow: 200 });
    await expect(chat.ask('word '.repeat(200))).rejects.toMatchObject({ kind: 'overflow' });
  });

  it('gives up on silence', async () => {
    const { fake, chat } = await rig({ ...endpoint, timeoutSeconds: 0.05 });
    fake.respond(() => stallAfter(say('Half')));
    await expect(chat.ask('Hi')).rejects.toMatchObject({
      retryable: true,
      message: expect.stringContaining('sent nothing for 0.05 seconds'),
    });
  });

  it('stops with the reason of its signal, and hangs up', async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(stallAfter(say('Half')));
    const [stop, reason] = [new AbortController(), new Error('Stopped')];
    await expect(
      chat.ask('Hi', { signal: stop.signal, onText: () => stop.abort(reason) }),
    ).rejects.toBe(reason);
    const { signal } = fake.requests[0];
    if (!signal.aborted) await once(signal, 'abort');
  });

  it("refuses a member's private address", async () => {
    const { fake, chat } = await rig({ ...endpoint, trusted: false });
    await expect(chat.ask('Hi')).rejects.toMatchObject({
      kind: 'blocked',
      message: expect.stringContaining('ROOKERY_ALLOW_HOSTS'),
    });
    expect([fake.requests, fake.refusals]).toEqual([[], []]);
  });

  it('names a server that hangs up without answering', async () => {
    const { fake, chat } = await rig(endpoint);
    fake.script(raw((response) => response.destroy()));
    await expect(chat.ask('Hi')).rejects.toMatchObject({
      kind: 'unreachable',
      message: expect.stringContaining(new URL(fake.url).host),
    });
  });
});

import { ChatOpenAI } from '@langchain/openai';
import { callTool, extendsRequest, say, startFakeModel } from './index.ts';

let fake;
afterEach(() => fake.stop());

const user = (content) => ({ role: 'user', content });
const calling = (id, text = '{}', name = 'a') => ({
  role: 'assistant',
  tool_calls: [{ id, type: 'function', function: { name, arguments: text } }],
});
const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'Done' });
const tool = (name, parameters = { type: 'object' }) => ({
  type: 'function',
  function: { name, parameters },
});
const marked = { type: 'text', text: 'Hi', cache_control: { type: 'ephemeral' } };

function post(path, body) {
  const headers = { authorization: 'Bearer key', 'anthropic-version': '2023-06-01' };
  return fetch(fake.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
}

const chat = (fields) =>
  post('/chat/completions', { model: 'm', messages: [user('Hi')], ...fields });

async function expectRefusal(sent, reason) {
  const response = await sent;
  expect(response.ok).toBe(false);
  expect((await response.json()).error.message).toContain(reason);
  expect(fake.refusals).toHaveLength(1);
}

it.each([
  ['without a result', { messages: [user('Hi'), calling('x'), user('Well?')] }],
  ['without a call', { messages: [user('Hi'), result('x')] }],
  [
    'Duplicate call id',
    { messages: [user('Hi'), calling('x'), result('x'), calling('x'), result('x')] },
  ],
  ['Invalid call id', { messages: [user('Hi'), calling('x:1'), result('x:1')] }],
  ['not valid JSON', { messages: [user('Hi'), calling('x', '{"a'), result('x')] }],
  ['is empty', { messages: [user('Hi'), { role: 'assistant', content: '' }, user('Well?')] }],
  ['lone surrogate', { messages: [user('\ud83d')] }],
  ['lone surrogate', { messages: [user('🚀\ude80')] }],
  ['maximum of 4', { messages: Array.from({ length: 5 }, () => user([marked])) }],
  ['Invalid tool name', { tools: [tool('a.b')] }],
  ['plain object', { tools: [tool('a', { type: 'object', anyOf: [] })] }],
  [
    'missing items',
    { tools: [tool('a', { type: 'object', properties: { b: { type: 'array' } } })] },
  ],
  ['tools', { tools: [] }],
  ['maximum context length', { messages: [user('word '.repeat(900))] }],
  ['does not exist', { model: 'other' }],
])('refuses with "%s" (%#)', async (reason, fields) => {
  fake = await startFakeModel({ contextWindow: 1000, models: ['m'] });
  fake.respond(() => say('Accepted'));
  await expectRefusal(chat(fields), reason);
});

it('refuses a call that comes back without its reasoning', async () => {
  fake = await startFakeModel({ requireReasoning: true });
  fake.script(callTool('a', {}, { reasoning: 'Hm' }), say('Accepted'));
  const [{ id }] = (await (await chat()).json()).choices[0].message.tool_calls;
  await expectRefusal(chat({ messages: [user('Hi'), calling(id), result(id)] }), 'passed back');
});

it.each([
  [
    '/messages',
    'signature',
    {
      model: 'm',
      stream: true,
      max_tokens: 1,
      messages: [
        {
          role: 'assistant',
          content: [{ type: 'thinking', thinking: 'Hm', signature: 'made up' }],
        },
      ],
    },
  ],
  [
    '/responses',
    'could not be verified',
    {
      model: 'm',
      stream: true,
      input: [{ type: 'reasoning', id: 'rs', summary: [], encrypted_content: 'made up' }],
    },
  ],
  [
    '/models/gemini-3:streamGenerateContent?alt=sse',
    'thought_signature',
    { contents: [{ role: 'model', parts: [{ functionCall: { id: 'x', name: 'a', args: {} } }] }] },
  ],
])('refuses unsigned reasoning at %s', async (path, reason, body) => {
  fake = await startFakeModel();
  await expectRefusal(post(path, body), reason);
});

it('caches, and counts as an extension, only an exact prefix', async () => {
  fake = await startFakeModel();
  fake.respond(() => say('Fine'));
  const usages = [];
  for (const texts of [['A'], ['A', 'B'], ['a', 'B']]) {
    usages.push((await (await chat({ messages: texts.map(user) })).json()).usage);
  }
  expect(usages.map((usage) => usage.prompt_tokens_details.cached_tokens)).toEqual([
    0,
    usages[0].prompt_tokens,
    0,
  ]);
  const [first, longer, edited] = fake.requests;
  expect([
    extendsRequest(first, longer),
    extendsRequest(first, edited),
    extendsRequest(longer, first),
  ]).toEqual([true, false, false]);
});

it('serves ChatOpenAI, and holds a stream until the test lets it go', async () => {
  fake = await startFakeModel({ apiKey: 'key', journal: false });
  const gate = Promise.withResolvers();
  async function* held() {
    yield 'before ';
    await gate.promise;
    yield 'after';
  }
  fake.script(callTool('a', { n: 1 }), say(held()));
  const model = new ChatOpenAI({
    model: 'm',
    apiKey: 'key',
    maxRetries: 0,
    configuration: { baseURL: fake.url },
  }).bindTools([tool('a')]);
  const asked = await model.invoke([user('Hi')]);
  expect(asked.tool_calls).toMatchObject([{ name: 'a', args: { n: 1 } }]);

  let text = '';
  for await (const chunk of await model.stream([
    user('Hi'),
    asked,
    result(asked.tool_calls[0].id),
  ])) {
    text += chunk.text;
    if (text === 'before ') gate.resolve();
  }
  expect([text, fake.requests]).toEqual(['before after', []]);
});

import * as fc from 'fast-check';
import { raw, rawEvents, say } from '#libs/fake-model';
import { rig } from '../rig.spec.support.ts';
import { ThinkTags } from './think-tags.ts';

const delta = (fields) => ({ choices: [{ delta: fields }] });
const part = (fields, name, text) => ({ ...fields, function: { name, arguments: text } });
const FINISH = { choices: [{ finish_reason: 'stop' }] };

async function replyTo(turn) {
  const { fake, chat } = await rig();
  fake.script(turn);
  return chat.ask('Hi');
}

it.each([
  [
    'interleaved',
    [
      part({ index: 0, id: 'x' }, 'a', '{"n"'),
      part({ index: 1, id: 'y' }, 'a', '{"n":2}'),
      part({ index: 0 }, null, ':1}'),
    ],
  ],
  [
    'with no index',
    [part({ id: 'x' }, 'a', '{"n"'), part({}, null, ':1}'), part({ id: 'y' }, 'a', '{"n":2}')],
  ],
  [
    'all at index 0',
    [part({ index: 0, id: 'x' }, 'a', '{"n":1}'), part({ index: 0, id: 'y' }, 'a', '{"n":2}')],
  ],
  ['with no id or index', [part({}, 'a', '{"n":1}'), part({}, 'a', '{"n":2}')]],
  [
    'with one id for both',
    [part({ index: 0, id: 'x' }, 'a', '{"n":1}'), part({ index: 1, id: 'x' }, 'a', '{"n":2}')],
  ],
  [
    'with empty ids and names later',
    [
      part({ index: 0, id: 'x' }, 'a', ''),
      part({ index: 0, id: '' }, '', '{"n":1}'),
      part({ index: 1, id: 'y' }, 'a', '{"n":2}'),
      part({ index: 2, id: '' }, '', ''),
    ],
  ],
  [
    'with the id and name repeated',
    [
      part({ index: 0, id: 'x' }, 'a', '{"n"'),
      part({ index: 0, id: 'x' }, 'a', ':1}'),
      part({ index: 1, id: 'y' }, 'a', '{"n":2}'),
    ],
  ],
  [
    'with the name after the arguments',
    [
      part({ index: 0, id: 'x' }, null, '{"n":1}'),
      part({ index: 1 }, null, '{"n":2}'),
      part({ index: 0 }, 'a'),
      part({ index: 1 }, 'a'),
    ],
  ],
  [
    'with objects as arguments',
    [part({ index: 0 }, 'a', { n: 1 }), part({ index: 1 }, 'a', { n: 2 })],
  ],
])('reads two calls %s', async (_, parts) => {
  const separate = parts.map((call) => delta({ tool_calls: [call] }));
  for (const events of [separate, [delta({ tool_calls: parts })]]) {
    const { calls } = await replyTo(rawEvents([...events, FINISH]));
    expect(calls.map((call) => call.name + call.arguments)).toEqual(['a{"n":1}', 'a{"n":2}']);
    expect(new Set(calls.map(({ id }) => id || 'missing')).size).toBe(2);
  }
});

it.each(['reasoning_content', 'reasoning', 'reasoning_text'])(
  'sends %s back under that name',
  async (field) => {
    const { fake, chat } = await rig();
    fake.script(
      rawEvents([
        delta({ [field]: 'H' }),
        delta({ [field]: 'm' }),
        delta({ content: 'A' }),
        FINISH,
      ]),
      say('B'),
    );
    expect(await chat.ask('Hi')).toMatchObject({
      text: 'A',
      reasoning: 'Hm',
      replay: { portable: true },
    });
    await chat.ask('More');
    expect(fake.requests[1].body.messages[2]).toEqual({
      role: 'assistant',
      content: 'A',
      [field]: 'Hm',
    });
  },
);

it('finds usage inside a choice, and counts reasoning that is only in the total', async () => {
  const usage = { prompt_tokens: 50, completion_tokens: 5, total_tokens: 70, cached_tokens: 20 };
  const reply = await replyTo(rawEvents([{ choices: [{ finish_reason: 'stop', usage }] }]));
  expect(reply.usage).toMatchObject({ inputTokens: 50, cachedTokens: 20, outputTokens: 20 });
});

it('keeps a finished answer whose connection drops before the usage', async () => {
  const events = [delta({ content: 'Whole' }), FINISH].map(
    (event) => `data: ${JSON.stringify(event)}\n\n`,
  );
  const reply = await replyTo(
    raw((response) => response.write(events.join(''), () => response.destroy())),
  );
  expect(reply).toMatchObject({ text: 'Whole', usage: { estimated: true } });
});

it('reads a stream that arrives a byte at a time and stays open after its end', async () => {
  const body = `: hello\r\n\r\ndata:${JSON.stringify(delta({ content: '你好🚀' }))}\r\n\r\ndata: ${JSON.stringify(FINISH)}\n\ndata: [DONE]\n\n`;
  const trickle = raw(async (response) => {
    for (const byte of Buffer.from(body)) {
      await new Promise((resolve) => response.write(Buffer.of(byte), () => setImmediate(resolve)));
    }
  });
  expect((await replyTo(trickle)).text).toBe('你好🚀');
});

it('takes a whole completion from a server that cannot stream', async () => {
  const choice = { message: { content: '<think>Hm</think>\n\nWhole' }, finish_reason: 'stop' };
  const reply = await replyTo(
    raw((response) => response.end(JSON.stringify({ choices: [choice] }))),
  );
  expect(reply).toMatchObject({ text: 'Whole', reasoning: 'Hm' });
});

it.each([
  ['\n<think>a < b </thin</think>\n\nUse <think> tags', 'a < b </thin', 'Use <think> tags'],
  ['<think>cut off </th', 'cut off </th', ''],
  [' <thing>text</think>', '', ' <thing>text</think>'],
  ['<th', '', '<th'],
])('splits %j the same wherever its chunks end', async (content, reasoning, text) => {
  const property = fc.property(fc.uniqueArray(fc.nat(content.length)), (cuts) => {
    const found = { text: '', reasoning: '' };
    const tags = new ThinkTags({
      addText: (it) => (found.text += it),
      addReasoning: (it) => (found.reasoning += it),
    });
    const ends = [...cuts.toSorted((a, b) => a - b), content.length];
    for (const [index, end] of ends.entries()) tags.write(content.slice(ends[index - 1] ?? 0, end));
    tags.flush();
    expect(found).toEqual({ text, reasoning });
    expect(tags.block + found.text).toBe(content);
  });
  await fc.assert(property, { seed: 1 });
});

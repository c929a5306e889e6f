import * as fc from 'fast-check';
import { callTools, firstDifference, say } from '#libs/fake-model';
import { cardTool, conversation, rig, WIRES } from './rig.spec.support.ts';

const TARGETS = [
  ...WIRES.map((endpoint) => [endpoint, undefined]),
  [{ provider: 'openai', model: 'gpt-5.4' }, 'openai'],
  [{ provider: 'deepseek', model: 'deepseek-v4-pro' }, 'deepseek'],
  [{ provider: 'kimi', model: 'kimi-k3' }, 'kimi'],
  [{ provider: 'minimax', model: 'MiniMax-M3' }, 'minimax'],
  [{ provider: 'openrouter', model: 'anthropic/claude-sonnet-5' }, 'openrouter'],
];

const unit = fc.constantFrom(
  'a',
  ' ',
  '\n',
  '\0',
  '"',
  '\\',
  '\\ud83d',
  '\ud83d',
  '\ude80',
  '看',
  '🚀',
  '<think>',
);
const text = fc.string({ unit, maxLength: 5 });
const image = fc.record({
  mediaType: fc.constantFrom('image/png', 'image/svg+xml'),
  base64: fc.constant('AAAA'),
});
const call = fc.record({
  id: fc.oneof(fc.constantFrom('call_0', 'functions.a:0', 'x'.repeat(90)), text),
  name: fc.oneof(fc.constant('card_create'), text),
  arguments: fc.oneof(
    text,
    text.map((title) => JSON.stringify({ title })),
    fc.constantFrom('[]', 'null', '{"a":'),
  ),
});
const userStep = fc
  .record({ role: fc.constant('user'), text, images: fc.array(image, { maxLength: 2 }) })
  .map((message) => [message]);
const assistantStep = fc
  .tuple(text, fc.array(fc.tuple(call, text, fc.boolean()), { maxLength: 3 }), fc.boolean())
  .map(([said, calls, reversed]) => {
    const results = calls.map(([{ id, name }, result, isError]) => ({
      role: 'tool',
      callId: id,
      name,
      text: result,
      isError,
    }));
    const replay = { key: 'another-model', data: '{"fields":{"reasoning_content":"foreign"}}' };
    const message = { role: 'assistant', text: said, calls: calls.map(([made]) => made), replay };
    return [message, ...(reversed ? results.toReversed() : results)];
  });

it.each(TARGETS)(
  'any history is accepted by %j, and each request extends the last',
  async (endpoint, dialect) => {
    const { fake, model } = await rig({ ...endpoint, acceptsImages: true }, { dialect });
    fake.respond(() => say('Fine'));
    const steps = fc.array(fc.oneof(userStep, assistantStep), { minLength: 1, maxLength: 6 });
    const property = fc.property(text, fc.boolean(), steps, async (system, hasTools, history) => {
      const request = {
        system,
        tools: hasTools ? [cardTool] : [],
        messages: [],
        cacheKey: 'key',
      };
      fake.requests.length = 0;
      for (const step of history) {
        request.messages.push(...step);
        // The loop asks only when it is the model's turn, but a summary may be asked for anywhere.
        await model.reply(request, { signal: new AbortController().signal });
        if (request.messages.at(-1).role === 'assistant') fake.requests.pop();
      }
      for (const [index, later] of fake.requests.entries()) {
        expect(later.raw).not.toContain('foreign');
        expect(firstDifference(fake.requests[index - 1] ?? later, later)).toBeNull();
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  },
);

it('a conversation can move between all providers, and each finds its own prefix again', async () => {
  const rigs = await Promise.all(TARGETS.map(([endpoint, dialect]) => rig(endpoint, { dialect })));
  const step = fc.record({
    target: fc.nat(rigs.length - 1),
    calls: fc.nat(2),
    said: text,
    reasoning: text,
    asked: text,
  });
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 14 }), async (steps) => {
    const chat = conversation();
    const previous = new Map();
    for (const { target, calls, said, reasoning, asked } of steps) {
      const { fake, model } = rigs[target];
      const made = Array.from({ length: calls }, () => ({ name: 'card_create', id: 'call_0' }));
      // A signature is over the provider's own text, which is always well formed.
      const thought = TARGETS[target][1] === 'openai' ? '' : reasoning.toWellFormed();
      fake.script(callTools(made, { text: said, reasoning: thought }));
      await chat.ask(asked, { model });
      const request = fake.requests.at(-1);
      expect(firstDifference(previous.get(target) ?? request, request)).toBeNull();
      previous.set(target, request);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

it('refuses to send a call without its result, or a result without its call', async () => {
  const { chat } = await rig();
  chat.messages = [
    { role: 'assistant', text: '', calls: [{ id: 'a', name: 'b', arguments: '{}' }] },
  ];
  await expect(chat.ask('Hi')).rejects.toThrow('no result right after the call a');
  chat.messages = [{ role: 'tool', callId: 'a', name: 'b', text: 'Done', isError: false }];
  await expect(chat.ask('Hi')).rejects.toThrow('no call right before the result a');
});

import {
  callTool,
  callToolRaw,
  callTools,
  closeAfter,
  cutOffCall,
  dieAfter,
  emptyAnswer,
  errorAfter,
  fail,
  say,
  stallAfter,
} from '#libs/fake-model';
import { answer } from '#libs/testing';
import { byId } from '../boards/board.ts';
import {
  expectIntactPrefix,
  ofType,
  outcomes,
  probeRead,
  startRunStack,
  streamedText,
  useStudios,
} from './studio.ts';

let stack;
beforeAll(async () => (stack = await startRunStack()));
afterAll(() => stack.stop());
const { openStudio, addModel } = useStudios(() => stack);

const route = (owner, purpose, modelId, fallbackId?) =>
  owner.mutate('setModelRoute', { scope: 'TEAM', purpose, modelId, fallbackId }, 'purpose');

describe.each(['openai-compatible', 'openai-responses', 'anthropic', 'gemini'])(
  'on %s',
  (provider) => {
    it('turns bad calls into results that the model can read', async () => {
      const { fake, chat, project, cardTitles } = await openStudio({ provider });
      const calls = [
        { name: 'card_explode', input: {} },
        { name: 'card_create', input: { projectId: project.id } },
        { name: 'card_create', input: { projectId: 'launch', title: 'A' } },
        { name: 'plan_set', input: { steps: 'all' } },
      ];
      fake.script(callTools(calls), say('Sorry'), say('Still here'));
      const run = await chat.ask('Go');
      expect(run.status).toBe('DONE');
      expect(fake.requests[1].messages.slice(-4).map(({ text }) => text)).toEqual(
        ['no tool named card_explode', 'title', 'NOT_FOUND', 'steps'].map((cause) =>
          expect.stringContaining(cause),
        ),
      );
      expect(await cardTitles()).toEqual([]);
      expect(await chat.ask('And now?')).toMatchObject({ answer: 'Still here' });
      expectIntactPrefix(fake.requests);
    });

    it('carries any character in a message, a result and an answer', async () => {
      const { fake, chat } = await openStudio({ provider });
      const odd = 'a\0b \uD800 \uDC00 \u2028 \uFEFF \u202E 😀 </script> \\u0000 "\' $1 %s';
      const probe = await answer(stack, probeRead, () => odd);
      fake.script(callTool('probe_read', { note: odd }), say(odd), say('Fine'));
      const run = await chat.ask(odd);
      probe.stop();
      const kept = odd.toWellFormed().replace('\0', '\uFFFD');
      expect(outcomes(run)).toEqual(['OK']);
      expect(await chat.texts()).toEqual([kept, kept]);
      expect(await chat.ask('Again')).toMatchObject({ answer: 'Fine' });
      expectIntactPrefix(fake.requests);
    });
  },
);

it('never runs broken or cut-off arguments', async () => {
  const { fake, chat, project, cardTitles } = await openStudio();
  const start = `{"projectId":"${project.id}","title":"Half`;
  fake.script(
    callToolRaw('card_create', start),
    cutOffCall('card_create', `${start}"}`),
    callToolRaw('card_create', `{"title":${'['.repeat(20_000)}${']'.repeat(20_000)}}`),
    callToolRaw('card_create', '[1]'),
    say('Gave up'),
  );
  const run = await chat.ask('Go');
  expect(run.status).toBe('DONE');
  expect(ofType(run.events, 'ToolFinished').map(({ output }) => output)).toEqual(
    ['not valid JSON', 'cut off', 'nest', 'INVALID'].map((cause) => expect.stringContaining(cause)),
  );
  expect(await cardTitles()).toEqual([]);
});

it.each([
  ['dies', dieAfter],
  ['stalls', stallAfter],
  ['ends with no reason', closeAfter],
  ['reports an error', (turn) => errorAfter(turn, 'Overloaded')],
])('asks again when a stream %s, and runs none of its calls', async (_, broken) => {
  const { fake, chat, card, cardTitles } = await openStudio({ settings: { timeoutSeconds: 2 } });
  fake.script(broken(callTools([card('Lost')], { text: 'Half' })));
  fake.respond(() => say('Whole'));
  const runId = await chat.send('Go');
  expect(streamedText(await chat.follow(runId).ended)).toBe('Whole');
  expect(await chat.texts()).toEqual(['Go', 'Whole']);
  expect(await cardTitles()).toEqual([]);
  expect(fake.requests[1].raw).toBe(fake.requests[0].raw);
});

it('waits as long as Retry-After says, and shows the wait', async () => {
  const { fake, chat } = await openStudio();
  const askedAt = [];
  fake.respond(() => (askedAt.push(Date.now()) === 1 ? fail(429, { retryAfter: 2 }) : say('Now')));
  const run = await chat.ask('Go');
  const [retry] = ofType(run.events, 'RetryScheduled');
  expect(run.answer).toBe('Now');
  expect(Date.parse(retry.retryAt)).toBeGreaterThanOrEqual(askedAt[0] + 2000);
  expect(askedAt[1]).toBeGreaterThanOrEqual(askedAt[0] + 1990);
});

it('gives up after four attempts, and continues without repeating its work', async () => {
  const { owner, fake, chat, card, cardTitles } = await openStudio();
  fake.script(
    callTools([card('Once')]),
    ...Array(4).fill(fail(503, { retryAfter: 0 })),
    say('Done'),
  );
  const failed = await chat.ask('Go');
  expect(failed).toMatchObject({ status: 'FAILED', problemCode: 'MODEL_UNAVAILABLE' });
  expect(fake.requests).toHaveLength(5);

  await byId(owner, 'continueRun', failed.id);

  expect(await chat.ended(failed.id)).toMatchObject({ answer: 'Done' });
  expect(await cardTitles()).toEqual(['Once']);
});

it('turns to the fallback, and stays with it for the rest of the run', async () => {
  const { owner, fake, chat } = await openStudio();
  const fallback = await addModel(owner, { provider: 'anthropic', model: 'backup' });
  await route(owner, 'ORDINARY', fake.id, fallback.id);
  fake.script(callTool('project_list'), fail(429, { retryAfter: 600 }));
  fallback.script(callTool('project_list'), say('From the backup'));

  const run = await chat.ask('Go');

  expect(run).toMatchObject({ answer: 'From the backup', model: 'backup' });
  expect(ofType(run.events, 'RetryScheduled')).toMatchObject([{ model: 'backup' }]);
  expect(await chat.run(run.id, 'round(number: 2) { prefixCause }')).toEqual({
    round: { prefixCause: 'model' },
  });
});

it('asks once more after an empty answer, then says so', async () => {
  const { fake, chat } = await openStudio();
  fake.script(
    emptyAnswer(),
    say('There'),
    emptyAnswer(),
    say(' ', { reasoning: 'Hm' }),
    say('Back'),
  );
  expect(await chat.ask('One')).toMatchObject({ answer: 'There' });
  expect(await chat.ask('Two')).toMatchObject({
    status: 'FAILED',
    problemCode: 'NO_ANSWER',
    answer: null,
  });
  expect(await chat.ask('Three')).toMatchObject({ answer: 'Back' });
  expectIntactPrefix(fake.requests);
});

it('keeps an answer that hit the output limit, says so, and can go on', async () => {
  const { owner, fake, chat } = await openStudio();
  fake.script(say('First half', { finish: 'length' }), say('Second half'));
  const cut = await chat.ask('Write');
  expect(cut).toMatchObject({
    answer: 'First half',
    problem: expect.stringContaining('output limit'),
  });
  await byId(owner, 'continueRun', cut.id);
  await chat.ended(cut.id);
  expect(await chat.texts()).toEqual(['Write', 'First half', 'Second half']);
});

it('tells the model of a result that breaks its schema', async () => {
  const { fake, chat } = await openStudio();
  const probe = await answer(stack, probeRead, () => ({ not: 'a string' }));
  fake.script(callTool('probe_read'), say('It is broken'));
  const run = await chat.ask('Go');
  probe.stop();
  expect(outcomes(run)).toEqual(['ERROR']);
});

it('stores a result of any size whole, and lets the model page through it', async () => {
  const { fake, chat } = await openStudio();
  const whole = Array.from({ length: 200_000 }, (_, index) => `${index}😀`).join('');
  const probe = await answer(stack, probeRead, () => whole);
  const nextPage = ({ messages }) =>
    JSON.parse(/result_read (\{.*\})\]$/.exec(messages.at(-1).text)[1]);
  fake.script(callTool('probe_read'));
  fake.respond((request) =>
    fake.requests.length < 4 ? callTool('result_read', nextPage(request)) : say('Read'),
  );

  const run = await chat.ask('Go');
  probe.stop();

  const pages = fake.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  const read = pages.map(({ text }) => text.slice(0, text.lastIndexOf('\n[Cut'))).join('');
  expect(pages).toHaveLength(3);
  expect(read.length).toBeGreaterThan(20_000);
  expect(read).toBe(whole.slice(0, read.length));
  const { round } = await chat.run(run.id, 'round(number: 1) { calls { output } }');
  expect(round.calls[0].output === whole).toBe(true);
});

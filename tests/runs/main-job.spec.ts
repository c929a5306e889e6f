import { callTool, callTools, say } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { byId, expectCode } from '../boards/board.ts';
import {
  afterSnapshot,
  Chat,
  expectIntactPrefix,
  heldStream,
  ofType,
  startRunStack,
  streamedText,
  useStudios,
} from './studio.ts';

let stack;
beforeAll(async () => (stack = await startRunStack()));
afterAll(() => stack.stop());
const { openStudio, addModel } = useStudios(() => stack);

const TITLES = ['Brief', 'Design', 'Build', 'Test', 'Announce'];

it('plans five cards in order, streams the answer, and lists what changed', async () => {
  const { fake, chat, card, cardTitles } = await openStudio({
    settings: { prices: { inputUsd: 2, cachedUsd: 1, outputUsd: 10 } },
  });
  const usage = { inputTokens: 1000, cachedTokens: 400, outputTokens: 100 };
  fake.script(callTools(TITLES.map(card), { usage }), say(['Five ', 'cards', '.'], { usage }));

  const runId = await chat.send('plan the launch as five cards');
  const events = await chat.follow(runId).ended;

  expect(streamedText(events)).toBe('Five cards.');
  expect(events.at(-1)).toMatchObject({ status: 'DONE' });
  expect(await cardTitles()).toEqual(TITLES);
  const run = await chat.run(runId);
  expect(run).toMatchObject({ answer: 'Five cards.', problem: null, roundCount: 2 });
  expect(run.usage).toEqual({
    inputTokens: 2000,
    cachedTokens: 800,
    outputTokens: 200,
    costUsd: 0.0052,
  });
  expect(run.changes.map(({ summary }) => summary)).toEqual(
    TITLES.map((t) => expect.stringContaining(t)),
  );
  expect(await chat.texts()).toEqual(['plan the launch as five cards', 'Five cards.']);
  expect(await chat.read('title')).toEqual({ title: 'plan the launch as five cards' });
});

it('traces a run across every service, with bodies only on demand', async () => {
  const { fake, chat, card } = await openStudio();
  fake.script(callTools([card('Secret title')]), say('Done'));
  const { id } = await chat.ask('Add the secret card');

  const spans = await eventually(async () => {
    const found = (await chat.run(id, 'spans { id parentId name service round call attributes }'))
      .spans;
    const ids = new Set(found.map((span) => span.id));
    expect(found.filter((span) => !ids.has(span.parentId))).toHaveLength(1);
    expect(found.filter((span) => span.name === 'chat fake-1')).toHaveLength(2);
    expect(found.map((span) => span.name)).toContain('workspace.card.create');
    return found;
  });

  const services = new Set(spans.map((span) => span.service));
  expect(services).toEqual(new Set(['gateway', 'agent-loop', 'tools', 'workspace']));
  expect(spans.find((span) => span.name === 'execute_tool card_create')).toMatchObject({
    round: 1,
    call: 0,
  });
  expect(JSON.stringify(spans)).not.toMatch(/secret|test-key/i);
  const { round } = await chat.run(
    id,
    'round(number: 1) { system prefixCause input { text } calls { input output outcome } }',
  );
  expect(round.system).toBe(fake.requests[0].system);
  expect(round.prefixCause).toBe('first');
  expect(round.input).toEqual([{ text: afterSnapshot(fake.requests[0])[0].text }]);
  expect(round.calls).toMatchObject([
    { outcome: 'OK', output: fake.requests[1].messages.at(-1).text },
  ]);
});

it('gives a late subscriber the text so far, then the rest, with no gap or repeat', async () => {
  const { fake, chat } = await openStudio();
  const numbers = Array.from({ length: 200 }, (_, index) => `${index + 1} `);
  const stream = heldStream(numbers.slice(0, 80), numbers.slice(80));
  fake.script(say(stream.chunks));
  const runId = await chat.send('Count');
  const early = chat.follow(runId);
  await eventually(() => expect(streamedText(early.events)).toBe(numbers.slice(0, 80).join('')));

  const late = chat.follow(runId);
  await eventually(() => expect(streamedText(late.events)).toBe(numbers.slice(0, 80).join('')));
  stream.release();

  for (const events of [await early.ended, await late.ended, await chat.follow(runId).ended]) {
    expect(
      ofType(events, 'TextDelta')
        .map(({ text }) => text)
        .join(''),
    ).toBe(numbers.join(''));
  }
});

it('keeps the message when there is no model, and answers it once there is one', async () => {
  const { owner, chat } = await openStudio(null);
  const failed = await chat.ask('Hello');
  expect(failed).toMatchObject({ status: 'FAILED', problemCode: 'NO_MODEL' });
  expect(await chat.texts()).toEqual(['Hello']);

  const fake = await addModel(owner);
  fake.script(say('Hi'));
  await byId(owner, 'continueRun', failed.id);

  expect(streamedText(await chat.follow(failed.id).ended)).toBe('Hi');
  expect(await chat.run(failed.id)).toMatchObject({ status: 'DONE', problem: null });
  expect(afterSnapshot(fake.requests[0])).toMatchObject([
    { text: expect.stringContaining('Hello') },
  ]);
});

it('names a wrong key, without showing it', async () => {
  const { fake, chat } = await openStudio({ apiKey: 'sk-wrong-0123456789' });
  fake.mayRefuse = true;
  const run = await chat.ask('Hello');
  expect(run).toMatchObject({ problemCode: 'MODEL_KEY', problem: expect.stringMatching(/key/i) });
  expect(JSON.stringify(run)).not.toContain('sk-wrong');
});

it('names a model that cannot be reached', async () => {
  const { fake, chat } = await openStudio();
  await fake.stop();
  const run = await chat.ask('Hello');
  expect(run).toMatchObject({
    problemCode: 'MODEL_UNAVAILABLE',
    problem: expect.stringContaining('127.0.0.1'),
  });
  expect(await chat.texts()).toEqual(['Hello']);
});

it('hides a conversation and its runs from other teams, and from teammates outside it', async () => {
  const { owner, fake, chat } = await openStudio();
  fake.script(say('Private'));
  const { id } = await chat.ask('Hello');
  const [{ id: messageId }] = await chat.messages();

  for (const person of [await stack.newTeam(), await stack.invite(owner, 'ADMIN')]) {
    const theirs = new Chat(person, chat.id);
    await expectCode(theirs.read('title'), 'NOT_FOUND');
    await expectCode(theirs.send('Hi'), 'NOT_FOUND');
    await expectCode(theirs.run(id), 'NOT_FOUND');
    await expectCode(theirs.follow(id).ended, 'NOT_FOUND');
    await expectCode(byId(person, 'cancelRun', id), 'NOT_FOUND');
    await expectCode(byId(person, 'continueRun', id), 'NOT_FOUND');
    await expectCode(
      person.mutate('updateConversation', { id: chat.id, title: 'Mine' }),
      'NOT_FOUND',
    );
    await expectCode(
      person.query(`mutation { deleteConversation(id: "${chat.id}") }`),
      'NOT_FOUND',
    );
    await expectCode(
      person.query(`mutation { switchBranch(messageId: "${messageId}") { id } }`),
      'NOT_FOUND',
    );
    expect(await person.query('{ runs { totalCount } conversations { totalCount } }')).toEqual({
      runs: { totalCount: 0 },
      conversations: { totalCount: 0 },
    });
  }
});

it("gives an agent no more than its person's rights", async () => {
  const { owner, fake, card, cardTitles } = await openStudio();
  fake.script(callTools([card('No')]), callTool('project_list'), say('I may only read.'));
  const run = await new Chat(await stack.invite(owner, 'VIEWER')).ask('Add a card');
  expect(ofType(run.events, 'ToolFinished')).toMatchObject([
    { outcome: 'ERROR', output: expect.stringContaining('FORBIDDEN') },
    { outcome: 'OK', output: expect.stringContaining('Launch') },
  ]);
  expect(run.changes).toEqual([]);
  expect(await cardTitles()).toEqual([]);
});

it('sends a message once for its idempotency key', async () => {
  const { owner, fake } = await openStudio();
  fake.respond(() => say('Hi'));
  const send = async (text) => {
    const response = await owner.fetch('/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': 'once' },
      body: JSON.stringify({
        query: `mutation { sendMessage(input: { text: "${text}" }) { run { id } } }`,
      }),
    });
    return response.json();
  };
  const [first, second] = await Promise.all([send('Hello'), send('Hello')]);
  expect(second).toEqual(first);
  expect((await send('Other')).errors[0].extensions.code).toBe('CONFLICT');
  await new Chat(owner).ended(first.data.sendMessage.run.id);
  expect(await owner.query('{ conversations { totalCount } }')).toEqual({
    conversations: { totalCount: 1 },
  });
  expectIntactPrefix(fake.requests);
});

it('refuses an empty or oversized message', async () => {
  const { chat } = await openStudio();
  await expectCode(chat.send(' \n'), 'INVALID');
  await expectCode(chat.send('x'.repeat(100_001)), 'TOO_LARGE');
});

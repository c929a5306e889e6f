import pg from 'pg';
import { getTrace } from '#libs/contracts';
import { fail, say, stallAfter } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { spawnLoop } from '../runs/loop-process.ts';
import { agentLoop, Chat, useStudios } from '../runs/studio.ts';
import {
  contentsOf,
  groupChat,
  memoriesOf,
  propose,
  reflected,
  remember,
  startMemoryStack,
} from './memory.ts';

let stack;
beforeAll(async () => (stack = await startMemoryStack()));
afterAll(() => stack.stop());
const studios = useStudios(() => stack);

async function openStudio() {
  const studio = await studios.openStudio();
  studio.fake.respond(() => say('Answer'));
  return studio;
}

async function tell(chat, text) {
  const run = await chat.ask(text);
  await reflected(stack, chat.person);
  return run;
}

const add = (content, quote, more = {}) => ({ action: 'add', content, quote, ...more });
const BERLIN = 'I live in Berlin';

it('learns what is stated, with its source, and drops guesses, duplicates and inventions', async () => {
  const { owner, fake, chat } = await openStudio();
  const shared = await remember(owner, 'The team is remote', { team: true });
  fake.reflect(() =>
    propose(
      add('Owner lives in Berlin', 'i live in Berlin.', { kind: 'fact', scene: 'travel' }),
      add('Owner lives in Berlin.', BERLIN),
      add('Owner speaks German', BERLIN, { confidence: 0.4 }),
      add('Owner has a dog', 'I have a dog'),
      { action: 'remove', id: shared.id.slice(-8), quote: BERLIN },
      'nonsense',
    ),
  );
  await tell(chat, 'What is due today? Thanks a lot!');
  expect(fake.reflections).toEqual([]);

  const run = await tell(chat, BERLIN);
  const message = { id: (await chat.messages()).at(-2).id };
  const source = { cause: 'LEARNED', message, conversation: { id: chat.id }, run: { id: run.id } };
  const [learned, ...rest] = await memoriesOf(owner);
  expect(learned).toMatchObject({
    scope: 'PERSON',
    kind: 'FACT',
    scene: 'travel',
    confidence: 0.9,
  });
  expect(learned.history[0]).toMatchObject({ content: 'Owner lives in Berlin', ...source });
  expect(rest).toEqual([shared]);
  expect(await chat.run(run.id, 'learned { id }')).toEqual({ learned: [{ id: learned.id }] });

  await owner.query('mutation ($id: ID!) { undoRun(id: $id) { revertedCount } }', { id: run.id });
  await reflected(stack, owner);
  expect(await memoriesOf(owner)).toEqual([shared]);
});

it("shows in its run's trace, and is no part of the run's time", async () => {
  const { owner, fake, chat } = await openStudio();
  fake.reflect(() => propose(add('Owner lives in Berlin', BERLIN)));
  const { id } = await tell(chat, BERLIN);
  await eventually(async () => {
    const { spans, timeSplit } = await owner.call(getTrace, { id });
    const reflect = spans.find(({ name, open }) => name === 'reflect' && !open);
    const [answer, aside] = spans.filter(({ kind }) => kind === 'MODEL');
    expect(aside).toMatchObject({ parentId: reflect.id, runId: id, round: null });
    expect(timeSplit.modelMs).toBeCloseTo(answer.durationMs, 1);
  });
});

it('keeps what a group says for that group', async () => {
  const { owner, fake } = await openStudio();
  const [member, outsider] = [await stack.invite(owner), await stack.invite(owner)];
  await remember(owner, 'Owner is leaving in March');
  fake.reflect(() => propose(add('Releases go out on Tuesdays', 'release on Tuesdays')));
  const group = await groupChat(owner, member);
  await tell(group, 'We agreed to release on Tuesdays');
  expect(fake.reflections[0].raw).not.toContain('March');
  expect(await memoriesOf(member)).toMatchObject([{ scope: 'GROUP' }]);
  expect(await memoriesOf(outsider)).toEqual([]);

  await new Chat(member, group.id).ask('When do releases go out?');
  expect(fake.requests.at(-1).raw).toContain('Releases go out on Tuesdays');
  await (await groupChat(owner, outsider)).ask('When do releases go out?');
  expect(fake.requests.at(-1).raw).not.toContain('Tuesdays');
});

it('asks the quick model without holding up answers, tries again, and counts the cost', async () => {
  const { owner, fake, chat } = await openStudio();
  const quick = await studios.addModel(owner, { model: 'fake-quick' });
  await owner.mutate(
    'setModelRoute',
    { scope: 'TEAM', purpose: 'QUICK', modelId: quick.id },
    'scope',
  );
  quick.respond(() => say('Title'));
  const { promise, resolve } = Promise.withResolvers();
  const usage = { inputTokens: 1_000_000 };
  const turns = [promise, { ...propose(add('Owner lives in Berlin', BERLIN)), usage }];
  quick.reflect(() => turns.shift());
  await chat.ask(BERLIN);
  await eventually(() => expect(quick.reflections).toHaveLength(1));
  expect(await chat.ask('Hello')).toMatchObject({ status: 'DONE' });

  resolve(fail(500));
  await reflected(stack, owner);
  expect(await contentsOf(owner)).toEqual(['Owner lives in Berlin']);
  expect(fake.reflections).toEqual([]);
  const budget = { scope: 'TEAM', period: 'MONTH', maxTokens: 2_000_000 };
  const { usedTokens } = await owner.mutate('setBudget', budget, 'usedTokens');
  expect(usedTokens).toBeGreaterThan(usage.inputTokens);

  fake.script(say('Answer', { usage }));
  await tell(chat, 'I work from home on Mondays');
  expect(quick.reflections).toHaveLength(2);
});

it('asks no model for a person or a conversation that has it switched off', async () => {
  const { owner, fake, chat } = await openStudio();
  const switchTo = (on, id = null) =>
    owner.query('mutation ($on: Boolean!, $id: ID) { setLearning(on: $on, conversationId: $id) }', {
      on,
      id,
    });
  await switchTo(false);
  await tell(chat, BERLIN);
  await switchTo(true);
  await switchTo(false, chat.id);
  await tell(chat, BERLIN);
  expect(await chat.read('learns')).toEqual({ learns: false });
  expect(fake.reflections).toEqual([]);
  await tell(new Chat(owner), BERLIN);
  expect(fake.reflections).toHaveLength(1);
});

/** Makes the agent loop hang as it notes that a reflection is done, until that is discarded. */
async function blockFinishing() {
  const holder = new pg.Client(stack.env.DATABASE_URL);
  await holder.connect();
  await holder.query(`
    SELECT pg_advisory_lock(1);
    CREATE FUNCTION never_finish() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN PERFORM pg_advisory_xact_lock(1); RAISE 'discarded'; END $$;
    CREATE TRIGGER never_finish BEFORE UPDATE ON agent_loop.runs FOR EACH ROW
      WHEN (OLD.reflect_at IS NOT NULL AND NEW.reflect_at IS NULL) EXECUTE FUNCTION never_finish()`);
  return async function discard() {
    await holder.query('SELECT pg_advisory_unlock(1)');
    await holder.query('DROP FUNCTION never_finish CASCADE');
    await holder.end();
  };
}

it('supersedes a fact exactly once when killed before and after the change', async () => {
  const { owner, fake, chat } = await openStudio();
  const { id } = await remember(owner, 'Owner lives in Berlin');
  const moved = (content) =>
    propose({ action: 'update', id: id.slice(-8), content, quote: 'moved to Paris' });
  const turns = [stallAfter(), moved('Owner lives in Paris'), moved('Owner lives in Paris now')];
  fake.reflect(() => turns.shift());
  await stack.stopService(agentLoop);
  let loop = await spawnLoop(stack);
  const discard = await blockFinishing();
  try {
    await chat.ask('I moved to Paris');
    await eventually(() => expect(fake.reflections).toHaveLength(1));
    await loop.end();
    loop = await spawnLoop(stack);
    await eventually(async () => expect(await contentsOf(owner)).toEqual(['Owner lives in Paris']));
  } finally {
    await loop.end();
    await discard();
    await stack.start(agentLoop);
  }
  await reflected(stack, owner);

  expect(fake.reflections).toHaveLength(2);
  expect(fake.reflections[1].raw).toContain('Owner lives in Berlin');
  expect(await memoriesOf(owner)).toMatchObject([
    { id, history: [{ content: 'Owner lives in Paris' }, { content: 'Owner lives in Berlin' }] },
  ]);
});

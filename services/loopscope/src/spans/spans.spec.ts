import { randomBytes, randomUUID } from 'node:crypto';
import { getRuns, listSpans, spanKeys, spansEnded } from '#libs/contracts';
import { answer, eventually, startStack } from '#libs/testing';
import { service } from '../index.ts';

const actor = { teamId: randomUUID(), userId: randomUUID(), role: 'MEMBER', channel: 'api' };
const runs = new Map();
const START_MS = 1_798_880_000_000.25;
let stack;

function newRun(stepsVisible = true) {
  const run = {
    id: randomUUID(),
    conversationId: randomUUID(),
    agentId: randomUUID(),
    userId: actor.userId,
    status: 'DONE',
    prompt: '',
    answer: null,
    problem: null,
    problemCode: null,
    usage: { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: null },
    model: null,
    cardId: null,
    question: null,
    undone: false,
    roundCount: 0,
    stepsVisible,
    traceId: randomBytes(16).toString('hex'),
    createdAt: new Date().toISOString(),
    endedAt: null,
  };
  runs.set(run.id, run);
  return run;
}

function spanOf({ traceId }, name, offsetMs, more = {}) {
  const id = randomBytes(8).toString('hex');
  const timing = { startMs: START_MS + offsetMs, durationMs: 1.5 };
  return { traceId, id, parentId: null, name, ...timing, failed: false, attributes: {}, ...more };
}

async function send(from, spans) {
  await stack.bus.streams.publish(spansEnded, from, { service: from, spans });
  const { streams } = await stack.bus.streams.manager();
  await eventually(async () =>
    expect((await streams.info(spansEnded.stream)).state.messages).toBe(0),
  );
}

const list = (run) => stack.bus.call(listSpans, { runId: run.id }, { actor });
const names = async (run) => (await list(run)).map((span) => span.name);

beforeAll(async () => {
  stack = await startStack([service]);
  await answer(stack, getRuns, ({ input }) => input.ids.flatMap((id) => runs.get(id) ?? []));
});
afterAll(() => stack.stop());

it('gives each span once and in order of start, however they arrived', async () => {
  const run = newRun();
  const root = spanOf(run, 'invoke_agent assistant', 0, { id: 'f'.repeat(16) });
  const attributes = { [spanKeys.round]: 1, [spanKeys.call]: 0 };
  const tool = spanOf(run, 'execute_tool card_create', 2.125, { parentId: root.id, attributes });
  const write = spanOf(run, 'workspace.card.create', 3, { parentId: tool.id, failed: true });

  await send('workspace', [write, spanOf(newRun(), 'another trace', 1)]);
  await send('agent-loop', [tool, root]);
  await send('agent-loop', [tool, root]);
  await send('agent-loop', [root]);

  expect(await list(run)).toMatchObject([
    { id: root.id, service: 'agent-loop', offsetMs: 0, round: null, call: null },
    { parentId: root.id, offsetMs: 2.125, durationMs: 1.5, round: 1, call: 0, attributes },
    { parentId: tool.id, service: 'workspace', failed: true },
  ]);
});

it('keeps the good spans of a batch that holds bad ones', async () => {
  const run = newRun();
  await send('tools', [
    spanOf(run, 'no duration', 0, { durationMs: Number.NaN }),
    spanOf(run, 'bad trace', 0, { traceId: 'zz' }),
    'not a span',
    spanOf(run, 'odd \0 \uD83D text', 1),
  ]);
  expect(await names(run)).toEqual(['odd \0 \uD83D text']);
});

it('shows spans only to those who may read the steps', async () => {
  const run = newRun(false);
  await send('tools', [spanOf(run, 'hidden', 0)]);
  expect(await list(run)).toEqual([]);
  await expect(list({ id: randomUUID() })).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

it('deletes spans that are older than ROOKERY_TRACE_DAYS', async () => {
  const [old, recent] = [newRun(), newRun()];
  await send('tools', [spanOf(old, 'old', 0), spanOf(recent, 'recent', 0)]);
  const age = `UPDATE loopscope.span_batches SET received_at = now() - $2::interval WHERE trace_id = $1`;
  await stack.sql(age, [old.traceId, '8 days']);
  await stack.sql(age, [recent.traceId, '6 days']);

  await stack.stopService(service);
  await stack.start(service, { ROOKERY_TRACE_DAYS: '7' });

  await eventually(async () => expect(await names(old)).toEqual([]));
  expect(await names(recent)).toEqual(['recent']);
});

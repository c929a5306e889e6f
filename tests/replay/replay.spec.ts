import { randomUUID } from 'node:crypto';
import { AppError, listTools, recallMemories } from '#libs/contracts';
import { callTool, callTools, fail, overflow, say } from '#libs/fake-model';
import { answer, eventually, expectRefusal } from '#libs/testing';
import { service as memoryService } from '../../services/memory/src/index.ts';
import {
  afterSnapshot,
  agentLoop,
  heldStream,
  probeRead,
  startRunStack,
  useStudios,
} from '../runs/studio.ts';
import { bodiesOf, callsOf, endedReplay, PRICES, read, replay, roundOf } from './inspecting.ts';

let stack;
let memory;
let probe;
let remember;
let probed;
const NOTHING = { summary: null, recall: { text: '', memories: [] } };

beforeAll(async () => {
  stack = await startRunStack();
  memory = await answer(stack, recallMemories, (call) => remember(call));
  probe = await answer(stack, probeRead, (call) => probed(call));
});
beforeEach(() => {
  remember = () => NOTHING;
  probed = () => 'Probed';
});
afterAll(() => {
  memory.stop();
  probe.stop();
  return stack.stop();
});
const { openStudio, addModel } = useStudios(() => stack);

const priced = { settings: { prices: PRICES } };
const remove = (person, name, id) =>
  person.query(`mutation ($id: ID!) { ${name}(id: $id) }`, { id });
const CACHE =
  'cache { state cause acrossRuns lostTokens lostUsd difference { part entry same before after } }';

/** One memory in the summary and one recalled, until they are forgotten. */
function holdMemories() {
  const [kept, recalled] = [randomUUID(), randomUUID()].map((id) => ({ id, version: 1 }));
  const summary = { text: 'Likes tea', memories: [kept] };
  const recall = {
    text: 'Leaves in March',
    memories: [{ ...recalled, relevance: 0.9, recency: 1, score: 0.8 }],
  };
  remember = ({ input }) => (input.held ? NOTHING : { summary, recall });
  return {
    recalled,
    forget: () => (remember = () => ({ ...NOTHING, summary: { text: '', memories: [] } })),
  };
}

describe('a rebuilt request', () => {
  it.each(['openai', 'deepseek', 'openai-responses', 'anthropic', 'gemini'])(
    'equals the bytes that %s got, through compaction, a fallback and changed settings',
    async (provider) => {
      const settings = { temperature: 0.3, maxOutputTokens: 900 };
      const { owner, fake, chat, card } = await openStudio({
        provider,
        settings,
        fake: { requireReasoning: true },
      });
      const backup = await addModel(owner, {
        provider: provider === 'gemini' ? 'anthropic' : 'gemini',
        model: 'backup',
      });
      await owner.mutate(
        'setModelRoute',
        { scope: 'TEAM', purpose: 'ORDINARY', modelId: fake.id, fallbackId: backup.id },
        'purpose',
      );
      holdMemories();
      const sent = [];
      const answered = (turn) => (request) => (sent.push(request.raw), turn);
      const thinking = (title) =>
        answered(
          callTools([card(title), { name: 'project_list', input: {} }], { reasoning: 'Hm' }),
        );

      fake.script(thinking('发布 🚀'), answered(say('Old answer '.repeat(300))));
      const runs = [await chat.ask('First "question"')];
      await owner.mutate('updateModel', { id: fake.id, settings: { temperature: 0.9 } });
      fake.script(
        thinking('B'),
        overflow(),
        say('Summary'),
        thinking('C'),
        fail(429, { retryAfter: 600 }),
      );
      backup.script(answered(say('Done')));
      runs.push(await chat.ask('Second question'));
      backup.script(answered(say('Again')));
      fake.script(fail(401));
      runs.push(await chat.ask('Third question'));
      await Promise.all([fake, backup].map(({ id }) => remove(owner, 'deleteModel', id)));

      const rebuilt = (await Promise.all(runs.map(({ id }) => bodiesOf(owner, id)))).flat();
      expect(sent).toHaveLength(6);
      expect(rebuilt).toEqual(sent);
      const exported = await owner.query('query ($ids: [ID!]!) { exportRuns(ids: $ids) }', {
        ids: runs.map(({ id }) => id),
      });
      expect(JSON.stringify([rebuilt, exported])).not.toMatch(/test-key|127\.0\.0\.1/);
    },
  );

  it('is there for a Round that the provider refused', async () => {
    const { owner, fake, chat } = await openStudio();
    fake.script(callTool('project_list'), fail(400, { message: 'No.' }));
    const run = await chat.ask('Go');
    expect(await roundOf(owner, run.id, 2, 'replied requestBody')).toEqual({
      replied: false,
      requestBody: fake.requests[1].raw,
    });
    expect(await roundOf(owner, run.id, 3, 'replied')).toBeNull();

    fake.script(say('Second try'));
    const again = await replay(owner, { runId: run.id, fromRound: 2 });
    expect(await read(owner, 'runRecord', again.id, 'answer')).toEqual({ answer: 'Second try' });
  });

  it('is split into parts that add up, beside what was recalled', async () => {
    const { owner, fake, chat } = await openStudio();
    const { recalled } = holdMemories();
    fake.script(callTool('probe_read'), say('Done', { usage: null }));
    const run = await chat.ask('Go');

    const first = await roundOf(
      owner,
      run.id,
      1,
      'message recalled { text memories { id score } } usage { estimated }',
    );
    expect(first).toEqual({
      message: 'Go',
      recalled: [{ text: 'Leaves in March', memories: [{ id: recalled.id, score: 0.8 }] }],
      usage: { estimated: false },
    });
    const { parts, usage } = await roundOf(
      owner,
      run.id,
      2,
      'parts { kind tokens entries { label text } } usage { inputTokens estimated }',
    );
    expect(usage.estimated).toBe(true);
    expect(parts.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(usage.inputTokens);
    expect(parts).toMatchObject([
      { kind: 'TOOLS' },
      { kind: 'SYSTEM', entries: [{ text: fake.requests[1].system }] },
      { kind: 'SNAPSHOT', entries: [{ label: 'skills' }, { label: 'memory', text: 'Likes tea' }] },
      { kind: 'HISTORY', entries: [{ label: 'user' }, { label: 'assistant' }] },
      { kind: 'BATCH', entries: [{ label: 'tool probe_read', text: 'Probed' }] },
    ]);
  });
});

it('shows the approval and the changes of each call', async () => {
  const { owner, project, fake, chat, card } = await openStudio();
  fake.script(
    callTools([card('A'), card('B')]),
    callTool('project_delete', { id: project.id }),
    say('Kept'),
  );
  const run = await chat.ask('Go');
  await owner.mutate('decideApproval', {
    id: run.pendingApprovals[0].id,
    approve: false,
    reason: 'No',
  });
  await chat.ended(run.id);

  const selection = 'calls { outcome changes { label } approval { status reason } }';
  expect((await roundOf(owner, run.id, 1, selection)).calls).toEqual(
    ['A', 'B'].map((label) => ({ outcome: 'OK', changes: [{ label }], approval: null })),
  );
  expect((await roundOf(owner, run.id, 2, selection)).calls).toEqual([
    { outcome: 'REFUSED', changes: [], approval: { status: 'REFUSED', reason: 'No' } },
  ]);
});

it('tells where a request departs from the previous run’s, why, and what that cost', async () => {
  const { owner, fake, chatWith } = await openStudio(priced);
  const { forget } = holdMemories();
  fake.respond(() => say('OK'));
  const chat = await chatWith({ instructions: 'Be brief.', tools: ['project_list'] });
  const cacheAfter = async (text) =>
    (await roundOf(owner, (await chat.ask(text)).id, 1, CACHE)).cache;

  expect(await cacheAfter('One')).toMatchObject({ state: 'FIRST' });
  const second = await chat.ask('Two');
  expect((await roundOf(owner, second.id, 1, CACHE)).cache).toMatchObject({
    state: 'EXTENDS',
    lostTokens: 0,
  });

  await owner.mutate('updateAgent', { id: chat.agentId, instructions: 'Be kind.' });
  const { inputTokens } = second.usage;
  expect(await cacheAfter('Three')).toEqual({
    state: 'BROKEN',
    cause: 'setup',
    acrossRuns: true,
    lostTokens: inputTokens,
    lostUsd: expect.closeTo((inputTokens * 9) / 1e6, 8),
    difference: {
      part: 'SYSTEM',
      entry: 'system',
      same: expect.stringMatching(/Be $/),
      before: 'brief.',
      after: 'kind.',
    },
  });

  await owner.mutate('updateAgent', { id: chat.agentId, tools: [] });
  expect((await cacheAfter('Four')).difference).toMatchObject({
    part: 'TOOLS',
    entry: 'project_list',
    after: '',
  });

  fake.script(say('OK', { usage: { cachedTokens: 0 } }));
  expect(await cacheAfter('Five')).toMatchObject({ state: 'MISSED', difference: null });

  forget();
  expect(await cacheAfter('Six')).toMatchObject({
    cause: 'forgotten',
    difference: { part: 'SNAPSHOT', before: 'Likes tea', after: '' },
  });
});

it('counts the charge for writing a broken prefix to the cache again', async () => {
  const model = { provider: 'anthropic', model: 'claude-haiku-4-5' };
  const { owner, fake, chatWith } = await openStudio(model);
  fake.respond(() => say('OK'));
  const chat = await chatWith({ instructions: 'Be brief.' });
  await chat.ask('One');
  await owner.mutate('updateAgent', { id: chat.agentId, instructions: 'Be kind.' });
  const { cache } = await roundOf(owner, (await chat.ask('Two')).id, 1, CACHE);
  // A million tokens cost $1.25 to write, and $0.10 to read.
  expect(cache.lostUsd / cache.lostTokens).toBeCloseTo(1.15e-6, 10);
});

it('finds repeats, oversized results and schema errors, and nothing in a sound run', async () => {
  const { owner, fake, chat, card } = await openStudio();
  const findings = async (run) =>
    (await read(owner, 'run', run.id, 'findings { rule round call tool amount }')).findings.filter(
      ({ rule }) => rule !== 'SLOW_TOOL',
    );
  const notes = ['Before', 'After', 'x'.repeat(40_000)];
  probed = () => notes.shift();
  fake.script(callTool('probe_read'), callTools([card('A')]), callTool('probe_read'), say('Done'));
  expect(await findings(await chat.ask('Sound'))).toEqual([]);

  fake.script(
    callTools([
      { name: 'project_list', input: {} },
      { name: 'probe_read', input: {} },
    ]),
    callTools([
      { name: 'card_create', input: { title: 1 } },
      { name: 'project_list', input: {} },
    ]),
    say('Done'),
  );
  expect(await findings(await chat.ask('Faulty'))).toEqual([
    { rule: 'OVERSIZED_RESULT', round: 1, call: 1, tool: 'probe_read', amount: 40_000 },
    { rule: 'SCHEMA_ERROR', round: 2, call: 0, tool: 'card_create', amount: 1 },
    { rule: 'REPEATED_CALL', round: 2, call: 1, tool: 'project_list', amount: 2 },
  ]);

  probed = () => {
    throw new AppError('INVALID', 'The script ended with code 4.\nname: not found');
  };
  fake.script(callTool('probe_read'), say('Done'));
  expect(await findings(await chat.ask('Failing'))).toEqual([]);
});

/** Every row of the workspace and of conversations, without the columns that background work sets. */
async function everything() {
  const tables = await stack.sql(`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname = 'workspace'
      OR tablename IN ('conversations', 'messages', 'runs', 'steps', 'approvals')`);
  const rows = tables.map(
    ({ name }) =>
      `SELECT '${name}' AS name, to_jsonb(t) - '{published_at, report_at, last_used_at}'::text[] AS row FROM ${name} t`,
  );
  return stack.sql(`${rows.join(' UNION ALL ')} ORDER BY 1, 2`);
}

describe('a replay', () => {
  async function recordRun(model = priced) {
    const studio = await openStudio(model);
    const { fake, chat, card } = studio;
    const turns = [callTool('probe_read', { note: 'a' }), callTools([card('A')]), say('Done')];
    fake.script(...turns);
    return { ...studio, turns, run: await chat.ask('Add a card') };
  }

  it('reuses results, shows writes, and changes nothing anywhere', async () => {
    const { owner, project, fake, card, run, turns } = await recordRun();
    const before = await everything();
    const asked = new Set();
    const listeners = ['tools.>', 'memory.>'].map((subjects) =>
      stack.bus.nats.subscribe(subjects, { callback: (_, { subject }) => void asked.add(subject) }),
    );
    await stack.bus.nats.flush();
    const wipe = { name: 'project_delete', input: { id: project.id } };
    const invalid = { name: 'card_create', input: { title: 1 } };
    fake.script(
      turns[0],
      callTools([card('A'), card('B'), invalid]),
      callTools([wipe]),
      say('Other'),
    );

    const replayed = await replay(owner, {
      runId: run.id,
      instructions: 'Be bold.',
      message: 'Add two $& cards',
    });

    expect(await everything()).toEqual(before);
    await Promise.all(listeners.map((listener) => listener.drain()));
    expect([...asked]).toEqual([listTools.subject]);
    expect(replayed).toMatchObject({
      status: 'DONE',
      divergence: { round: 2, call: 1, tool: 'card_create', stopped: false },
    });
    expect(await callsOf(owner, replayed.id)).toMatchObject([
      { source: 'RECORDED', proposed: false, output: 'Probed' },
      { source: 'RECORDED', proposed: true, output: (await callsOf(owner, run.id))[1].output },
      { source: 'STAND_IN', proposed: true },
      { outcome: 'ERROR', proposed: false, output: expect.stringMatching(/^INVALID: projectId/) },
      { tool: 'project_delete', source: 'STAND_IN', proposed: true },
    ]);
    const requests = fake.requests.slice(3);
    expect(requests[0].system).toMatch(/Be bold\.$/);
    expect(afterSnapshot(requests[0])).toMatchObject([
      { text: expect.stringMatching(/\] Owner:\nAdd two \$& cards$/) },
    ]);
    expect(await bodiesOf(owner, replayed.id)).toEqual(requests.map(({ raw }) => raw));
  });

  it('starts at any Round on another model, stops at a read with no result, and is compared', async () => {
    const { owner, fake, run } = await recordRun();
    const other = await addModel(owner, { provider: 'anthropic', model: 'other' });
    other.script(callTool('probe_read', { note: 'b' }));

    const replayed = await replay(owner, {
      runId: run.id,
      fromRound: 2,
      modelId: other.id,
      message: 'Check b',
    });

    expect(fake.requests).toHaveLength(3);
    expect(other.requests[0].raw).toMatch(/Add a card.*Probed.*Owner:\\nCheck b/);
    expect(replayed).toMatchObject({
      status: 'DONE',
      model: 'other',
      divergence: { round: 2, call: 0, stopped: true },
    });
    const { compareRuns } = await owner.query(
      'query ($a: ID!, $b: ID!) { compareRuns(left: $a, right: $b) { differingRounds left { answer } right { answer rounds { inherited model } } } }',
      { a: run.id, b: replayed.id },
    );
    expect(compareRuns).toEqual({
      differingRounds: [2, 3],
      left: { answer: 'Done' },
      right: {
        answer: null,
        rounds: [
          { inherited: true, model: 'fake-1' },
          { inherited: false, model: 'other' },
        ],
      },
    });
  });

  it('gives the same requests when nothing is changed, with errors, cut results and a person’s answer', async () => {
    const { owner, fake, chat } = await openStudio();
    probed = ({ input }) =>
      input.note
        ? Promise.reject(new AppError('CONFLICT', 'Busy: later.'))
        : `${'x'.repeat(20_000)}END`;
    const readOn = ({ messages }) =>
      callTools([
        {
          id: 'c',
          name: 'result_read',
          input: JSON.parse(/result_read (.*)\]$/.exec(messages.at(-1).text)[1]),
        },
      ]);
    const turns = [
      callTools([
        { id: 'a', name: 'probe_read', input: { note: 'n' } },
        { id: 'b', name: 'probe_read', input: {} },
      ]),
      readOn,
      callTools([{ id: 'd', name: 'person_ask', input: { question: 'Which?' } }]),
      say('Done'),
    ];
    fake.script(...turns, ...turns);
    const run = await chat.ask('Go');
    await chat.send('The red one');
    await chat.ended(run.id);

    expect(await replay(owner, { runId: run.id })).toMatchObject({
      status: 'DONE',
      divergence: null,
    });
    const bodies = fake.requests.map(({ raw }) => raw.replaceAll(/ref\\":\\"[^\\]+/g, 'ref'));
    expect(bodies.slice(4)).toEqual(bodies.slice(0, 4));
    expect(bodies[7]).toMatch(/Busy: later.*END.*The red one/);
  });

  it('starts at a Round that the run reached by being continued past its limit', async () => {
    const { owner, fake, chatWith } = await openStudio();
    const chat = await chatWith({ limits: { maxRounds: 1 } });
    fake.script(callTool('probe_read'), say('Done'), say('Again'));
    const { id, status } = await chat.ask('Go');
    expect(status).toBe('FAILED');
    await owner.query('mutation ($id: ID!) { continueRun(id: $id) { id } }', { id });
    await chat.ended(id);
    expect(await replay(owner, { runId: id, fromRound: 2 })).toMatchObject({ status: 'DONE' });
    expect(fake.requests[2].raw).toBe(fake.requests[1].raw);
  });

  it('starts once for an Idempotency-Key, and so does a rehearsal', async () => {
    const { owner, fake, run } = await recordRun();
    const { id: setId } = (await owner.query('mutation { createTestSet(name: "Once") { id } }'))
      .createTestSet;
    await owner.mutate('saveTestCase', { setId, runId: run.id }, '__typename');
    fake.script(say('Replayed'), say('Rehearsed'));
    for (const [field, source] of [
      ['startReplay', `runId: "${run.id}"`],
      ['startRehearsal', `setId: "${setId}"`],
    ]) {
      const start = (more = '') =>
        owner.query(
          `mutation { ${field}(input: { ${source} ${more} }) { id } }`,
          {},
          { 'idempotency-key': 'k' },
        );
      const [first, second] = await Promise.all([start(), start()]);
      expect([second, await start()]).toEqual([first, first]);
      await expectRefusal(start('instructions: "Other"'), 'CONFLICT');
    }
    const statuses = 'SELECT status FROM agent_loop.replays WHERE run_id = $1';
    await eventually(async () =>
      expect(await stack.sql(statuses, [run.id])).toEqual([{ status: 'DONE' }, { status: 'DONE' }]),
    );
  });

  it('counts against budgets', async () => {
    const { owner, fake, run, turns } = await recordRun();
    const spent = run.usage.inputTokens + run.usage.outputTokens;
    await owner.mutate('setBudget', { scope: 'TEAM', period: 'MONTH', maxTokens: spent + 1 });
    fake.script(turns[0]);

    const { usage, ...replayed } = await replay(owner, { runId: run.id });

    expect(replayed).toMatchObject({
      status: 'FAILED',
      problem: expect.stringContaining('budget'),
    });
    expect((await owner.query('{ budgets { usedTokens } }')).budgets).toEqual([
      { usedTokens: spent + usage.inputTokens + usage.outputTokens },
    ]);
  });

  it('carries on after a restart, gives up after too many, and can be stopped', async () => {
    const { owner, fake, run, turns } = await recordRun();
    fake.script(turns[0], say(heldStream(['Lost']).chunks), turns[1], say('Resumed'));
    const { id } = await owner.mutate('startReplay', { runId: run.id });
    await eventually(() => expect(fake.requests).toHaveLength(5));
    await stack.stopService(agentLoop);
    const [doomed] = await stack.sql(
      `INSERT INTO agent_loop.replays (id, team_id, user_id, run_id, from_round, cut, status, fence)
       SELECT gen_random_uuid(), team_id, user_id, run_id, from_round, cut, status, 10
       FROM agent_loop.replays WHERE id = $1 RETURNING id`,
      [id],
    );
    await stack.start(agentLoop);

    expect(await endedReplay(owner, id)).toMatchObject({ status: 'DONE', divergence: null });
    expect(await endedReplay(owner, doomed.id)).toMatchObject({
      status: 'FAILED',
      problem: expect.stringContaining('interrupted 10 times'),
    });
    expect(fake.requests[5].raw).toBe(fake.requests[4].raw);

    fake.script(say(heldStream(['Endless']).chunks));
    const endless = await owner.mutate('startReplay', { runId: run.id });
    await eventually(() => expect(fake.requests).toHaveLength(8));
    const stopped = await owner.query(`mutation { cancelReplay(id: "${endless.id}") { status } }`);
    expect(stopped.cancelReplay.status).toBe('CANCELLED');
    await eventually(() => expect(fake.requests[7].signal.aborted).toBe(true));
  });

  it('is rehearsed against expectations, and erased with its conversation', async () => {
    const { owner, project, fake, chat, card, run, turns } = await recordRun();
    const { id: setId } = (await owner.query('mutation { createTestSet(name: "Cards") { id } }'))
      .createTestSet;
    const rehearse = async () => {
      const { id } = await owner.mutate('startRehearsal', { setId, instructions: 'Be exact.' });
      await eventually(async () =>
        expect(await read(owner, 'rehearsal', id, 'finished')).toEqual({ finished: 1 }),
      );
      return read(owner, 'rehearsal', id, 'total passed results { checks { kind passed } }');
    };
    await expectRefusal(rehearse(), 'INVALID', 'empty');
    const saved = await owner.mutate(
      'saveTestCase',
      { setId, runId: run.id },
      'expectations { tools changes { tool input } maxCostUsd }',
    );
    expect(saved.expectations).toEqual({
      tools: ['probe_read', 'card_create'],
      changes: [{ tool: 'card_create', input: { projectId: project.id, title: 'A' } }],
      maxCostUsd: expect.closeTo(2 * run.usage.costUsd, 1),
    });

    fake.script(...turns);
    expect(await rehearse()).toMatchObject({ total: 1, passed: 1 });
    await owner.mutate('saveTestCase', {
      setId,
      runId: run.id,
      expectations: { ...saved.expectations, maxCostUsd: 0 },
    });
    fake.script(callTools([card('Secret wording')]), say('Done'));
    const failed = await rehearse();
    expect(failed.passed).toBe(0);
    expect(
      failed.results[0].checks.filter(({ passed }) => !passed).map(({ kind }) => kind),
    ).toEqual(['TOOL', 'CHANGE', 'EXTRA_CHANGE', 'COST']);

    await remove(owner, 'deleteConversation', chat.id);
    expect(await read(owner, 'testSet', setId, 'caseCount rehearsals { total }')).toEqual({
      caseCount: 0,
      rehearsals: [{ total: 0 }, { total: 0 }],
    });
    const left = await stack.sql(
      `SELECT FROM agent_loop.replay_steps WHERE body LIKE '%Secret wording%'
       UNION ALL SELECT FROM agent_loop.replays WHERE run_id = $1
       UNION ALL SELECT FROM agent_loop.test_cases WHERE run_id = $1`,
      [run.id],
    );
    expect(left).toEqual([]);
  });

  it('is for the run’s audience alone, and refuses bad input', async () => {
    const { owner, fake, chat, run } = await recordRun();
    fake.respond(() => say('OK'));
    const replayed = await replay(owner, { runId: run.id });
    const [admin, late, viewer] = await Promise.all(
      ['ADMIN', 'MEMBER', 'VIEWER'].map((role) => stack.invite(owner, role)),
    );
    await owner.query(
      `mutation { shareConversation(id: "${chat.id}", userIds: ["${late.id}", "${viewer.id}"]) { id } }`,
    );
    const { id: setId } = (await owner.query('mutation { createTestSet(name: "Mine") { id } }'))
      .createTestSet;

    for (const person of [admin, late, await stack.newTeam()]) {
      const own = (await person.query('mutation { createTestSet(name: "Theirs") { id } }'))
        .createTestSet;
      const attempts = [
        ...[run.id, replayed.id].flatMap((id) => [
          read(person, 'runRecord', id, 'answer'),
          person.query(`{ exportRuns(ids: ["${id}"]) }`),
          person.query(`{ compareRuns(left: "${id}", right: "${id}") { differingRounds } }`),
        ]),
        read(person, 'replay', replayed.id, 'status'),
        read(person, 'testSet', setId, 'name'),
        person.mutate('startReplay', { runId: run.id }),
        person.mutate('saveTestCase', { setId: own.id, runId: run.id }),
      ];
      await Promise.all(attempts.map((attempt) => expectRefusal(attempt, 'NOT_FOUND')));
    }
    expect(await read(late, 'run', run.id, 'findings { rule } replays { id }')).toEqual({
      findings: [],
      replays: [],
    });
    const shared = await chat.ask('For all');
    expect(await bodiesOf(viewer, shared.id)).toHaveLength(1);
    await expectRefusal(viewer.mutate('startReplay', { runId: shared.id }), 'FORBIDDEN');
    await expectRefusal(
      owner.mutate('startReplay', { runId: run.id, fromRound: 4 }),
      'INVALID',
      'Rounds 1 to 3',
    );
    await expectRefusal(
      owner.mutate('startReplay', { runId: run.id, modelId: randomUUID() }),
      'NOT_FOUND',
      'model',
    );
  });
});

describe('with the real memory service', () => {
  beforeAll(async () => {
    memory.stop();
    await stack.start(memoryService);
  });

  it('a replay saves no memory, and sends none that has been forgotten since', async () => {
    const { owner, fake, chat } = await openStudio();
    await owner.query('mutation { setLearning(on: false) }');
    const { id } = await owner.mutate('createMemory', { content: 'I am leaving in March' });
    fake.respond(() => say('OK'));
    const run = await chat.ask('When am I leaving?');
    const memories = () =>
      stack.sql('SELECT * FROM memory.memories WHERE team_id = $1', [owner.teamId]);
    const before = await memories();

    fake.script(callTool('memory_save', { content: 'Likes coffee' }));
    const replayed = await replay(owner, { runId: run.id });
    expect(await callsOf(owner, replayed.id)).toMatchObject([{ proposed: true }]);
    expect(await memories()).toEqual(before);
    expect(fake.requests.at(-1).raw).toContain('leaving in March');

    await remove(owner, 'forgetMemory', id);
    await replay(owner, { runId: run.id });
    expect(fake.requests).toHaveLength(4);
    expect(fake.requests.at(-1).raw).not.toContain('leaving in March');
  });
});

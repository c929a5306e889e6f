import { readdir, rm } from 'node:fs/promises';
import sharp from 'sharp';
import { callTool, callTools, overflow, say } from '#libs/fake-model';
import { answer, eventually } from '#libs/testing';
import { byId, expectCode, newProject } from '../boards/board.ts';
import {
  afterSnapshot,
  agentLoop,
  Chat,
  expectIntactPrefix,
  heldStream,
  ofType,
  outcomes,
  probeRead,
  startRunStack,
  useStudios,
} from './studio.ts';

let stack;
beforeAll(async () => (stack = await startRunStack()));
afterAll(() => stack.stop());
const { openStudio, addModel } = useStudios(() => stack);

const isSummary = (request) => request.tools.length === 0;
const prefixCause = async (chat, run) =>
  (await chat.run(run.id, 'round(number: 1) { prefixCause }')).round.prefixCause;
const route = (owner, purpose, modelId) =>
  owner.mutate('setModelRoute', { scope: 'TEAM', purpose, modelId }, 'purpose');

async function restartLoop() {
  await stack.stopService(agentLoop);
  await stack.start(agentLoop);
}

describe.each(['openai-compatible', 'deepseek', 'openai-responses', 'anthropic', 'gemini'])(
  'on %s',
  (provider) => {
    it('replays reasoning and extends each request exactly, across days and restarts', async () => {
      const { owner, fake, chat, card } = await openStudio({
        provider,
        fake: { requireReasoning: true },
      });
      await owner.mutate('updateProfile', { timeZone: 'Asia/Shanghai' }, 'role');
      const runs = [];
      for (const turn of [1, 2, 3]) {
        fake.script(
          callTools([card(`Card ${turn}`)], { reasoning: `Thought ${turn}` }),
          say(`Answer ${turn}`),
        );
        runs.push(await chat.ask(`Turn ${turn}`));
        await stack.sql(
          `UPDATE agent_loop.messages SET created_at = created_at - interval '25 hours'`,
        );
        if (turn === 2) await restartLoop();
      }

      expectIntactPrefix(fake.requests);
      expect(afterSnapshot(fake.requests[0])[0].text).toMatch(
        /^\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d Asia\/Shanghai\] Owner:\nTurn 1$/m,
      );
      expect(ofType(runs[0].events, 'ReasoningDelta')).toMatchObject([{ text: 'Thought 1' }]);
      expect((await chat.texts()).join()).not.toContain('Thought');
      expect(runs[2].usage.cachedTokens).toBeGreaterThan(0.8 * runs[2].usage.inputTokens);
      expect(await prefixCause(chat, runs[2])).toBeNull();
    });

    it('compacts in the middle of a run that reasons, and goes on', async () => {
      const { fake, chat, card } = await openStudio({ provider, fake: { requireReasoning: true } });
      fake.script(
        say('Old answer '.repeat(300)),
        callTools([card('A')], { reasoning: 'Hm' }),
        overflow(),
        say('Summary'),
        say('Done'),
      );
      await chat.ask('Old question');
      expect(await chat.ask('New question')).toMatchObject({ answer: 'Done' });
      expect(fake.requests.at(-1).messages.at(-1).role).toBe('tool');
    });
  },
);

it('logs why a prefix starts anew: other instructions, or another model', async () => {
  const { owner, fake, chatWith } = await openStudio();
  const other = await addModel(owner, { provider: 'anthropic', model: 'other' });
  fake.script(callTool('project_list', {}, { reasoning: 'Mine alone' }));
  for (const model of [fake, other]) model.respond(() => say('OK'));
  const chat = await chatWith({ instructions: 'Be brief.' });
  await chat.ask('One');

  await owner.mutate('updateAgent', { id: chat.agentId, instructions: 'Be kind.' });
  expect(await prefixCause(chat, await chat.ask('Two'))).toBe('setup');
  await owner.mutate('updateConversation', { id: chat.id, modelId: other.id });
  expect(await prefixCause(chat, await chat.ask('Three'))).toBe('model');

  expect(other.requests[0].system).toContain('Be kind.');
  expect(other.requests[0].raw).toContain('Launch');
  expect(other.requests[0].raw).not.toContain('Mine alone');
});

describe('compaction', () => {
  const WINDOW = 8000;
  const small = { settings: { contextWindow: WINDOW }, fake: { contextWindow: WINDOW } };
  const filler = 'Some words to fill the window. '.repeat(100);

  /** Workspace tools would take up most of so small a window. */
  async function openToollessStudio(model) {
    const studio = await openStudio(model);
    const [assistant] = (await studio.owner.query('{ agents { id } }')).agents;
    await studio.owner.mutate('updateAgent', { id: assistant.id, tools: [] });
    return studio;
  }

  it('starts before the window is full, on the quick model, and deletes nothing', async () => {
    const { owner, fake, chat } = await openToollessStudio(small);
    const quick = await addModel(owner, { model: 'quick' });
    await route(owner, 'QUICK', quick.id);
    quick.respond(({ system }) =>
      say(system.includes('title') ? '"Launch talk"' : 'We chose April.'),
    );
    fake.script(callTool('plan_set', { steps: [{ text: 'Book the venue' }] }));
    fake.respond(() => say('Noted'));

    const runs = [];
    for (let turn = 0; turn < 12; turn++) runs.push(await chat.ask(`Turn ${turn}. ${filler}`));

    expect(runs.map(({ status }) => status)).toEqual(Array(12).fill('DONE'));
    const compacted = runs.filter(({ events }) => ofType(events, 'ContextCompacted').length > 0);
    expect(compacted.length).toBeGreaterThan(0);
    expect(compacted.length).toBeLessThan(5);
    expect(await prefixCause(chat, compacted[0])).toBe('compaction');
    expect(
      quick.requests.some(({ raw }) => raw.includes('Turn 0.') && raw.includes('Summarise')),
    ).toBe(true);
    expect(fake.requests.at(-1).messages[0].text).toMatch(/We chose April[^]*Book the venue/);
    expect(fake.requests.at(-1).messages.at(-1).text).toContain('Turn 11.');
    expect(await chat.messages()).toHaveLength(24);
    await eventually(async () =>
      expect(await chat.read('title')).toEqual({ title: 'Launch talk' }),
    );
  });

  it('recovers when the real window is far smaller than the one that is set', async () => {
    const { fake, chat } = await openToollessStudio({ fake: { contextWindow: WINDOW } });
    fake.mayRefuse = true;
    fake.respond((request) => say(isSummary(request) ? 'Summary' : 'Noted'));
    for (const text of [filler.repeat(4), filler.repeat(4), filler.repeat(25), 'Short']) {
      expect(await chat.ask(text)).toMatchObject({ answer: 'Noted' });
    }
  });

  it('fails clearly when nothing fits, and the conversation stays usable', async () => {
    const { fake, chat } = await openStudio();
    fake.respond((request) => (isSummary(request) ? say('Summary') : overflow()));
    expect(await chat.ask('Hello')).toMatchObject({ problemCode: 'TOO_LONG' });
    fake.respond(() => say('Hi'));
    expect(await chat.ask('Again')).toMatchObject({ answer: 'Hi' });
  });

  it.each([0, 1, 2, 3, 4])(
    'keeps calls with their results after a Stop, with %i turns between',
    async (turns) => {
      const { owner, fake, chat } = await openStudio();
      const probe = await answer(
        stack,
        probeRead,
        ({ input }) => input.note ?? new Promise(() => {}),
      );
      fake.script(
        callTools([
          { name: 'probe_read', input: { note: filler } },
          { name: 'probe_read', input: {} },
        ]),
      );
      const stopped = await chat.send('Start');
      await eventually(() => expect(probe.calls).toHaveLength(2));
      await byId(owner, 'cancelRun', stopped);
      for (let turn = 0; turn < turns; turn++) {
        fake.script(callTool('probe_read', { note: filler.slice(0, 400 * turn + 1) }), say('OK'));
        await chat.ask(`Turn ${turn}`);
      }

      fake.script(overflow(), say('Summary'), say('After'), say('And after'));
      expect(await chat.ask('Next')).toMatchObject({ answer: 'After' });
      expect(await chat.ask('More')).toMatchObject({ answer: 'And after' });
      probe.stop();
    },
  );

  it('is put off by a model for long contexts', async () => {
    const { owner, fake, chat } = await openToollessStudio(small);
    const long = await addModel(owner, { model: 'long', settings: { contextWindow: 200_000 } });
    await route(owner, 'LONG', long.id);
    for (const model of [fake, long]) model.respond(() => say('OK'));
    expect(await chat.ask('Short')).toMatchObject({ model: 'fake-1' });
    expect(await chat.ask(filler.repeat(10))).toMatchObject({ model: 'long' });
    expect(await chat.ask('Short')).toMatchObject({ model: 'long' });
    expectIntactPrefix(long.requests);
  });

  it('stays with the model for long contexts once the other has overflowed', async () => {
    const { owner, fake, chat, card } = await openStudio();
    const long = await addModel(owner, { model: 'long', settings: { contextWindow: 1_000_000 } });
    await route(owner, 'LONG', long.id);
    fake.respond(() => overflow());
    long.script(callTools([card('One')]), say('Done'));
    expect(await chat.ask('Go')).toMatchObject({ answer: 'Done' });
    expect(fake.requests).toHaveLength(1);
  });
});

it('offers brief schemas on demand without disturbing the prefix, and only the chosen tools', async () => {
  const { fake, card, cardTitles, chatWith } = await openStudio();
  const chat = await chatWith({ toolSchemas: 'BRIEF', tools: ['card_create'] });
  fake.script(
    callTool('tool_describe', { names: ['card_create'] }),
    callTools([
      { name: 'tool_call', input: card('Through the wrapper') },
      { name: 'tool_call', input: { name: 'project_list', input: {} } },
      { name: 'tool_call', input: { input: {} } },
    ]),
    say('Done'),
  );
  const run = await chat.ask('Go');
  expect(fake.requests[0].system).toContain('card_create: ');
  expect(fake.requests[0].raw).not.toMatch(/projectId|project_list/);
  expect(fake.requests[1].messages.at(-1).text).toContain('projectId');
  expect(ofType(run.events, 'ToolCalled')[1].tool).toBe('card_create');
  expect(outcomes(run).toSorted()).toEqual(['ERROR', 'ERROR', 'OK', 'OK']);
  expect(await cardTitles()).toEqual(['Through the wrapper']);
  expectIntactPrefix(fake.requests);
});

it('starts afresh from the visible messages when the audience widens', async () => {
  const { owner, fake, chat } = await openStudio();
  const member = await stack.invite(owner);
  await newProject(owner, { name: 'Layoffs', visibility: 'PRIVATE' });
  const stream = heldStream(['Two projects']);
  const share = () =>
    owner.query(
      `mutation { shareConversation(id: "${chat.id}", userIds: ["${member.id}"]) { id } }`,
    );
  fake.script(
    callTool('project_list'),
    say(stream.chunks),
    callTool('project_list'),
    say('One project'),
  );
  const privateRun = await chat.send('List');
  await expectCode(share(), 'CONFLICT');
  stream.release();
  await chat.ended(privateRun);
  expect(fake.requests[1].raw).toContain('Layoffs');

  await share();
  const sharedRun = await chat.ask('List again');

  expect(fake.requests[3].raw).not.toContain('Layoffs');
  expect(afterSnapshot(fake.requests[2])).toMatchObject([
    { text: expect.stringMatching(/List[^]*Two projects[^]*List again/) },
  ]);
  expect(await prefixCause(chat, sharedRun)).toBe('audience');
  const theirs = new Chat(member, chat.id);
  expect(
    await theirs.run(
      privateRun,
      'answer stepsVisible events { runId } spans { id } round(number: 1) { text }',
    ),
  ).toEqual({
    answer: 'Two projects',
    stepsVisible: false,
    events: [],
    spans: [],
    round: null,
  });
  await expectCode(theirs.follow(privateRun).ended, 'NOT_FOUND');
});

it('branches from an edited message, and switches back', async () => {
  const { owner, fake, chat } = await openStudio();
  fake.respond(({ messages }) => say(`Re ${messages.at(-1).text.split('\n').at(-1)}`));
  for (const text of ['A', 'B', 'C']) await chat.ask(text);
  const [, agents, original] = await chat.messages();
  const edit = (id) =>
    owner.query(`mutation { editMessage(id: "${id}", text: "B2") { run { id } } }`);
  await expectCode(edit(agents.id), 'FORBIDDEN');

  await chat.ended((await edit(original.id)).editMessage.run.id);

  expect(await chat.texts()).toEqual(['A', 'Re A', 'B2', 'Re B2']);
  expect((await chat.messages())[2].versionIds).toEqual([original.id, expect.any(String)]);
  expect(afterSnapshot(fake.requests[3])).toHaveLength(3);
  expectIntactPrefix([fake.requests[0], fake.requests[3]]);

  await owner.query(`mutation { switchBranch(messageId: "${original.id}") { id } }`);
  await chat.ask('D');
  expect(await chat.texts()).toEqual(['A', 'Re A', 'B', 'Re B', 'C', 'Re C', 'D', 'Re D']);
  expect(fake.requests[4].raw).not.toContain('B2');
  expectIntactPrefix([fake.requests[2], fake.requests[4]]);
});

it('gives each agent its own history, with what the others said', async () => {
  const { owner, fake } = await openStudio();
  const agentIds = [];
  for (const handle of ['lead', 'writer']) {
    agentIds.push((await owner.mutate('createAgent', { handle, instructions: '' })).id);
  }
  const chat = new Chat(
    owner,
    (await owner.mutate('createConversation', { title: 'Both', agentIds })).id,
  );
  fake.respond(({ system }) => say(`I am ${/@(\w+)/.exec(system)[1]}`));
  const answers = [];
  for (const text of ['Hello', '@writer draft it', 'Thanks'])
    answers.push((await chat.ask(text)).answer);
  expect(answers).toEqual(['I am lead', 'I am writer', 'I am lead']);
  expect(fake.requests[2].messages.at(-1).text).toMatch(
    /draft it[^]*@writer:\nI am writer[^]*Thanks/,
  );
  expectIntactPrefix([fake.requests[0], fake.requests[2]]);
});

describe('attachments', () => {
  const upload = async (person, name, body) =>
    (
      await (
        await person.fetch(`/files?name=${encodeURIComponent(name)}`, { method: 'POST', body })
      ).json()
    ).id;
  const picture = (width) =>
    sharp({ create: { width, height: 40, channels: 3, background: 'red' } })
      .png()
      .toBuffer();

  it('go to a model that takes images, at a size that it takes', async () => {
    const { owner, fake, chat } = await openStudio({ settings: { acceptsImages: true } });
    const small = await picture(40);
    const bodies = {
      'small.png': small,
      'wide.png': await picture(9000),
      'broken.png': small.subarray(0, 60),
      '说明.txt': 'Hello',
    };
    const fileIds = [];
    for (const [name, body] of Object.entries(bodies))
      fileIds.push(await upload(owner, name, body));
    fake.script(callTool('file_read', { id: fileIds[3] }), say('Red'));

    expect(outcomes(await chat.ask('', { fileIds }))).toEqual(['OK']);

    const [{ images, text }] = afterSnapshot(fake.requests[0]);
    expect(images).toHaveLength(2);
    expect(images[0].base64).toBe(small.toString('base64'));
    expect(await sharp(Buffer.from(images[1].base64, 'base64')).metadata()).toMatchObject({
      width: 1568,
    });
    expect(text).toMatch(/broken\.png.*cannot see/);
    expect((await chat.messages())[0].attachments.map(({ name }) => name)).toEqual(
      Object.keys(bodies),
    );
    expectIntactPrefix(fake.requests);
  });

  it('do not end a conversation when their bytes are lost', async () => {
    const { owner, fake, chat } = await openStudio({ settings: { acceptsImages: true } });
    const folder = stack.env.ROOKERY_BLOB_DIR;
    const before = new Set(await readdir(folder));
    const id = await upload(owner, 'lost.png', await picture(40));
    for (const name of await readdir(folder)) if (!before.has(name)) await rm(`${folder}/${name}`);
    fake.script(say('I cannot see it'));
    expect((await chat.ask('Look', { fileIds: [id] })).status).toBe('DONE');
    expect(afterSnapshot(fake.requests[0])[0].text).toMatch(/lost\.png.*cannot see/);
  });

  it("are only named to one that does not, follow a conversation's members, and must be the sender's", async () => {
    const { owner, fake, chat } = await openStudio({ settings: { acceptsImages: false } });
    const member = await stack.invite(owner);
    const id = await upload(owner, 'red.png', await picture(40));
    await expectCode(new Chat(member).send('Look', { fileIds: [id] }), 'NOT_FOUND');
    fake.script(say('I cannot see it'));
    await chat.ask('Look', { fileIds: [id] });
    expect(afterSnapshot(fake.requests[0])).toMatchObject([
      { images: [], text: expect.stringContaining('red.png') },
    ]);

    expect((await member.fetch(`/files/${id}`)).status).toBe(404);
    await owner.query(
      `mutation { shareConversation(id: "${chat.id}", userIds: ["${member.id}"]) { id } }`,
    );
    expect((await member.fetch(`/files/${id}`)).status).toBe(200);
  });
});

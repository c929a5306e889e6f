import pLimit from 'p-limit';
import { callTool, say } from '#libs/fake-model';
import { eventually } from '#libs/testing';
import { layout, newProject } from '../boards/board.ts';
import { PNG } from '../outside/fakes.ts';
import { heldStream } from '../runs/studio.ts';
import { imGateway, KINDS, newMessageId, startChannelStack, TestChannel } from './channel.ts';

const AT_ONCE = 14;

let stack;
const scenarios = [];

// Platforms make a chat wait between sends, so the scenarios run side by side, and each test reports
// one. With `it.concurrent`, jest refuses the services' lazy imports as soon as any test has ended.
beforeAll(async () => {
  stack = await startChannelStack();
  await pLimit(AT_ONCE).map(scenarios, (start) => Promise.allSettled([start()]));
}, 300_000);
afterAll(() => stack.stop());

function onEach(title, check, open = TestChannel.linked) {
  for (const kind of KINDS) {
    let outcome;
    const run = async () => {
      const channel = await open(stack, kind);
      await check(channel).finally(() => channel[Symbol.asyncDispose]());
    };
    scenarios.push(() => (outcome = run()));
    it(`${kind}: ${title}`, async () => {
      expect(await outcome.then(() => 'passed')).toBe('passed');
    });
  }
}

const FILE = {
  kind: 'file',
  name: '报价.txt',
  mediaType: 'text/plain',
  bytes: Buffer.from('37 元'),
};
const IMAGE = { kind: 'image', name: 'photo.png', mediaType: 'image/png', bytes: PNG };

onEach(
  'tells a stranger how to link, then answers them as on the web',
  async (channel) => {
    const { owner, model, platform } = channel;
    const command = platform.kind === 'SLACK' ? '/rookery link' : '/link';
    expect(await channel.ask('tag1')).toMatch(new RegExp(`${command} CODE[^]*绑定码`));
    expect(model.requests).toEqual([]);
    expect(await channel.read('state')).toEqual({ state: 'CONNECTED' });

    await channel.link(owner, 'ann');
    await platform.sayUnknown();
    expect(await channel.ask('你好 tag2', { quote: 'an earlier remark' })).toBe('Heard tag2');
    expect(platform.shown.at(-1).chatId).toBe(platform.chatId({ from: 'ann' }));
    expect(channel.prompts).toContain('an earlier remark');
    const { conversations } = await owner.query(
      '{ conversations { nodes { messages { nodes { text run { delivery { state } } } } } } }',
    );
    expect(conversations.nodes[0].messages.nodes).toMatchObject([
      { text: expect.stringContaining('你好 tag2') },
      { text: 'Heard tag2', run: { delivery: { state: 'SENT' } } },
    ]);
  },
  TestChannel.open,
);

onEach('streams where it can, and splits a long answer in order', async (channel) => {
  const { model, platform } = channel;
  const { chunks, release } = heldStream(['One two'], [' three']);
  model.script(say(chunks));
  const reply = await channel.shownAfter(async () => {
    await channel.say('Count');
    if (platform.has.streaming) {
      await eventually(() => expect(platform.shown.at(-1).text).toContain('One two'));
    }
    release();
  });
  expect(reply).toBe('One two three');

  const lines = Array.from({ length: 110 }, (_, at) => `row${at} ${'长'.repeat(100)}`);
  model.script(say(lines.join('\n\n')));
  expect((await channel.ask('List')).match(/row\d+ 长+/g)).toEqual(lines);
});

onEach('asks for approval, acts on it once, and gives a receipt', async (channel) => {
  const { owner, model, platform } = channel;
  const { id } = await newProject(owner, { name: 'Launch' });
  model.script(callTool('project_delete', { id }), say('Gone'));
  expect(await channel.ask('Delete it')).toMatch(/approval[^]*Launch[^]*Approve[^]*Refuse/);
  const offer = platform.shown.at(-1);
  const reply = await channel.choose(offer, 1);
  expect(reply).toMatch(/Gone[^]*Deleted project “Launch”[^]*https:\/\/rookery\.example\/chats\//);
  if (platform.has.buttons) expect(await channel.choose(offer, 2)).toContain('no longer waiting');
  expect(await channel.ask('/undo')).toMatch(/^Undid \d+ change/);
  expect(await layout(owner, id)).toBeTruthy();
});

onEach('takes files in, and sends out those that a run makes', async (channel) => {
  const { owner, model, platform } = channel;
  const sent = [IMAGE, FILE].filter(({ kind }) => platform.has.mediaIn.includes(kind));
  for (const media of sent) await channel.ask(undefined, { media });
  const { conversations } = await owner.query(
    '{ conversations { nodes { messages { nodes { attachments { sizeBytes } } } } } }',
  );
  const attached = conversations.nodes[0].messages.nodes.flatMap((each) => each.attachments);
  expect(attached).toEqual(sent.map(({ bytes }) => ({ sizeBytes: bytes.length })));

  model.script(callTool('file_write', { name: 'plan.md', text: '# 计划' }), say('Saved'));
  await channel.ask('Write a plan');
  expect(platform.shown.at(-1)).toMatchObject(
    platform.has.mediaOut.includes('file')
      ? { media: { kind: 'file', bytes: Buffer.from('# 计划') } }
      : { text: expect.stringContaining('https://rookery.example/file/') },
  );
});

onEach('answers in a group when mentioned, and hears only the asker’s choice', async (channel) => {
  const { owner, model, platform } = channel;
  if (!platform.has.groups)
    return expect(await channel.read('groups { id }')).toEqual({ groups: [] });
  const inGroup = { group: 'crew', mention: true };
  await channel.link(await stack.invite(owner), 'bob', inGroup);
  await platform.say({ id: newMessageId(), from: 'bob', group: 'crew', text: 'tag1' });
  model.script(callTool('person_ask', { question: 'Which?', choices: ['tag2', 'tag3'] }));
  expect(await channel.ask('Pick one', { ...inGroup, from: 'bob' })).toContain('Which?');
  const offer = platform.shown.at(-1);
  expect(offer.chatId).toBe(platform.chatId({ from: 'bob', group: 'crew' }));
  expect(await channel.choose(offer, 1, { group: 'crew' })).toMatch(/who asked|link CODE/);
  expect(await channel.choose(offer, 2, { group: 'crew', from: 'bob' })).toBe('Heard tag3');
  expect(channel.prompts).not.toContain('tag1');
});

onEach('outlasts a dropped connection, an expired token and a rate limit', async (channel) => {
  const { platform } = channel;
  platform.dropConnections();
  platform.expireTokens();
  expect(await channel.ask('tag1')).toBe('Heard tag1');
  platform.limitRate(2);
  expect(await channel.ask('tag2')).toBe('Heard tag2');
  await eventually(async () => expect(await channel.read('state')).toEqual({ state: 'CONNECTED' }));
});

onEach('records a refused reminder, shows it on the web, and sends it later', async (channel) => {
  const { owner, platform } = channel;
  const remind = async (title) => {
    const now = new Date();
    const at = new Date(now.getTime() + 13 * 3_600_000).toISOString();
    const { id } = await owner.mutate('createSchedule', { title, timing: { at } });
    await stack.sql(
      `UPDATE workspace.schedules SET next_at = $2, timing = timing || $3 WHERE id = $1`,
      [id, now, { at: now }],
    );
  };
  const expectLatest = (title, delivery) =>
    eventually(async () => {
      const { inbox } = await owner.query('{ inbox { nodes { title delivery { state error } } } }');
      expect(inbox.nodes[0]).toMatchObject({ title, delivery });
    });

  platform.closeReplyWindows();
  await remind('Water');
  await expectLatest('Water', { state: 'SENT', error: null });
  expect(platform.shown.at(-1)).toMatchObject({
    text: expect.stringContaining('Water'),
    isReply: false,
  });

  platform.refuseUnprompted();
  await remind('Stretch');
  await expectLatest('Stretch', { state: 'HELD', error: expect.any(String) });
  expect(platform.shown.at(-1).text).not.toContain('Stretch');
  expect(await channel.ask('tag1')).toMatch(/^Reminder: Stretch[^]*Heard tag1$/);
  await expectLatest('Stretch', { state: 'SENT', error: null });
});

describe('with two replicas', () => {
  it('answers a repeated message once, also after a takeover and seven hours', async () => {
    const replica = { ...imGateway };
    await stack.start(replica);
    const channels = await Promise.all(KINDS.map((kind) => TestChannel.linked(stack, kind)));
    const onAll = (work) => Promise.all(channels.map(work));
    const message = { id: newMessageId(), from: 'ann', text: 'tag1' };
    await onAll(async (channel) => {
      const { platform } = channel;
      await Promise.all([platform.say(message), platform.say(message)]);
      await eventually(() => expect(platform.shown.at(-1).text).toBe('Heard tag1'));
      await channel.settled();
      expect(platform.connections()).toBeLessThanOrEqual(1);
    });

    await stack.sql(
      `UPDATE im_gateway.arrivals SET received_at = received_at - interval '7 hours'`,
    );
    await stack.stopService(imGateway);
    await stack.start(imGateway);
    await stack.stopService(replica);
    await onAll(async (channel) => {
      await eventually(async () => expect((await channel.read('state')).state).toBe('CONNECTED'));
      await channel.platform.say(message);
      await channel.ask('tag1');
      const texts = channel.platform.shown.slice(1).map(({ text }) => text);
      expect(texts).toEqual(['Heard tag1', 'Heard tag1']);
      expect(await channel.runs()).toHaveLength(2);
      await channel[Symbol.asyncDispose]();
    });
  });
});

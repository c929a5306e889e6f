import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AppError, createCard, dispatchTool, listTools, operation } from '#libs/contracts';
import { answer, eventually, startStack } from '#libs/testing';
import { toolsService } from '../index.ts';

const testTool = (name, tool, more = {}) =>
  operation({
    subject: `workspace.test.${name}`,
    input: z.object({
      text: z.string(),
      note: z.string().min(1).optional(),
      steps: z.array(z.object({ title: z.string(), done: z.boolean().optional() })).optional(),
    }),
    output: z.object({ text: z.string(), size: z.int() }),
    tool: { name, description: 'A test.', effect: 'WRITE', ...tool },
    ...more,
  });
const read = testTool('text_read', { effect: 'READ', result: ({ text }) => text });
const write = testTool('text_write');
const send = testTool('post_send', { repeatable: false });
const silent = testTool('fax_send', { repeatable: false }, { timeoutMs: 300 });
const service = toolsService([read, write, send, silent]);

const actor = { teamId: randomUUID(), userId: randomUUID(), role: 'MEMBER', channel: 'api' };
const measure = ({ input }) => ({ text: input.text, size: input.text.length });
let stack;
let owners = [];

const dispatch = (name, input, key?) =>
  stack.bus.call(dispatchTool, { name, input }, { actor, key });

async function own(op, handler = measure) {
  const owner = await answer(stack, op, handler);
  owners.push(owner);
  return owner.calls;
}

beforeAll(async () => {
  stack = await startStack([service], { ROOKERY_LOG_LEVEL: 'silent' });
});
afterEach(() => {
  for (const owner of owners) owner.stop();
  owners = [];
});
afterAll(() => stack.stop());

describe('the registry', () => {
  it('lists plain schemas, sorted by name', async () => {
    const tools = await stack.bus.call(listTools, {}, { actor });
    const names = tools.map((tool) => tool.name);
    expect(names).toEqual(names.toSorted());
    expect(names).toEqual(expect.arrayContaining(['card_update', 'project_delete', 'post_send']));
    expect(JSON.stringify(tools)).not.toMatch(/anyOf|oneOf|\$schema|pattern|Length|"null"/);
    expect(tools.find((tool) => tool.name === createCard.tool.name).inputSchema).toMatchObject({
      type: 'object',
      properties: { dueOn: { type: 'string', description: 'YYYY-MM-DD' } },
      required: ['projectId', 'title'],
    });
  });

  it.each([
    ['a union', { ...write, input: z.object({ a: z.union([z.string(), z.int()]) }) }, 'no union'],
    ['a name that is taken', testTool('card_create'), 'Two tools are called card_create'],
  ])('does not start with %s', async (_, extra, message) => {
    await expect(stack.start(toolsService([extra]))).rejects.toThrow(message);
  });
});

describe('an ordinary call', () => {
  it('is forwarded with its actor and key, without blank fields, and compacted', async () => {
    const calls = await own(read);
    const input = { text: '', note: '', steps: [{ title: 'a', done: null }] };
    expect(await dispatch('text_read', input, 'k')).toEqual({ status: 'done', result: '' });
    expect(calls).toEqual([{ actor, key: 'k', input: { text: '', steps: [{ title: 'a' }] } }]);
  });

  it.each([
    ['nope', {}, 'NOT_FOUND', /no tool "nope".*card_create/],
    [
      'text_write',
      { text: 'a', notes: 'b' },
      'INVALID',
      /^notes: No such field.*text, note, steps/,
    ],
    ['text_write', { text: 'a', constructor: 1 }, 'INVALID', /^constructor: No such field/],
    ['text_write', { text: 'a', steps: [{ name: 'b' }] }, 'INVALID', /^steps\[0\]\.name: /],
    ['text_write', { text: null }, 'INVALID', /^text: /],
    ['text_write', null, 'INVALID', /^text: /],
    ['text_write', ['a'], 'INVALID', /Expected an object/],
  ])('fails for %s with %j, and is not forwarded', async (name, input, code, message) => {
    const calls = await own(write);
    expect(await dispatch(name, input)).toEqual({
      status: 'failed',
      code,
      message: expect.stringMatching(message),
    });
    expect(calls).toEqual([]);
  });

  it("fails with the owner's error, and rejects only when the owner is unavailable", async () => {
    await own(write, ({ input }) => Promise.reject(new AppError(input.text, 'No.')));
    expect(await dispatch('text_write', { text: 'FORBIDDEN' })).toEqual({
      status: 'failed',
      code: 'FORBIDDEN',
      message: 'No.',
    });
    await expect(dispatch('text_write', { text: 'UNAVAILABLE' })).rejects.toMatchObject({
      code: 'UNAVAILABLE',
    });
  });

  it('never passes on a result that breaks its schema', async () => {
    await own(read, () => ({ text: 1 }));
    await own(write, () => ({ text: 1 }));
    expect(await dispatch('text_read', { text: 'a' })).toMatchObject({ status: 'failed' });
    expect(await dispatch('text_write', { text: 'a' })).toEqual({ status: 'unknown' });
  });
});

describe('a call that cannot be repeated', () => {
  it('acts once, and its repeats get its result, during it and after a restart', async () => {
    const release = Promise.withResolvers();
    const calls = await own(send, (call) => release.promise.then(() => measure(call)));
    const again = () => dispatch('post_send', { text: 'a\0' }, 'once');
    const attempts = [again(), again(), again()];
    await eventually(() => expect(calls).toHaveLength(1));
    release.resolve();
    const done = { status: 'done', result: { text: 'a\0', size: 2 } };
    expect(await Promise.all(attempts)).toEqual([done, done, done]);

    await stack.stopService(service);
    await stack.start(service);
    expect(await again()).toEqual(done);
    expect(await dispatch('post_send', { text: 'b' }, 'once')).toMatchObject({ code: 'CONFLICT' });
    expect(calls).toHaveLength(1);
  });

  it('is unknown when its owner never answers', async () => {
    await own(silent, () => new Promise(() => {}));
    expect(await dispatch('fax_send', { text: 'a' }, 'silent')).toEqual({ status: 'unknown' });
    const calls = await own(silent);
    expect(await dispatch('fax_send', { text: 'a' }, 'silent')).toEqual({ status: 'unknown' });
    expect(calls).toEqual([]);
  });

  it('is unknown when the process that claimed it died', async () => {
    const calls = await own(send);
    await dispatch('post_send', { text: 'a' }, 'died');
    await stack.sql(
      `UPDATE tools.claims SET outcome = NULL, alive_at = now() - interval '1 minute' WHERE key = 'died'`,
    );
    expect(await dispatch('post_send', { text: 'a' }, 'died')).toEqual({ status: 'unknown' });
    expect(calls).toHaveLength(1);
  });
});

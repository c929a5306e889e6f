import { randomUUID } from 'node:crypto';
import { Controller, Module } from '@nestjs/common';
import { z } from 'zod';
import { AppError, operation, spansEnded } from '#libs/contracts';
import { eventually, startStack } from '#libs/testing';
import { currentTraceparent, Handle, withTraceparent } from '../index.ts';

const echo = operation({
  subject: 'tools.test.echo',
  input: z.object({ text: z.string() }),
  output: z.object({ text: z.string(), key: z.string().optional(), trace: z.string().optional() }),
});
const fail = operation({ subject: 'tools.test.fail', input: z.boolean(), output: z.null() });
const quote = operation({ subject: 'tools.test.quote', input: z.string(), output: z.null() });
const hold = operation({ subject: 'tools.test.hold', input: z.null(), output: z.string() });
let held;

@Controller()
class Handlers {
  @Handle(echo)
  echo({ input, key }) {
    return { ...input, key, trace: currentTraceparent() };
  }

  @Handle(fail)
  fail({ input: expected }) {
    if (expected) throw new AppError('RATE_LIMITED', 'Slow down.', { retryAfterMs: 1500 });
    throw new Error('password=hunter2');
  }

  @Handle(quote)
  quote({ input }) {
    throw new AppError('INVALID', `No such thing as ${input}.`);
  }

  @Handle(hold)
  hold() {
    held = Promise.withResolvers();
    return held.promise;
  }
}

@Module({ controllers: [Handlers] })
class TestModule {}

const service = { name: 'tools', settings: z.object({}), module: TestModule };
const actor = { teamId: randomUUID(), userId: randomUUID(), role: 'MEMBER', channel: 'api' };
let stack;
const call = (op, input, key?) => stack.bus.call(op, input, { actor, key });

beforeAll(async () => {
  stack = await startStack([service], { ROOKERY_LOG_LEVEL: 'silent' });
});
afterAll(() => stack.stop());

it('keeps the code, message and wait of an error', async () => {
  await expect(call(fail, true)).rejects.toMatchObject({
    code: 'RATE_LIMITED',
    message: 'Slow down.',
    retryAfterMs: 1500,
  });
});

it('answers with an error that quotes more than NATS can carry', async () => {
  await expect(call(quote, 'x'.repeat(2_000_000))).rejects.toMatchObject({ code: 'INVALID' });
});

it('hides the text of a fault', async () => {
  await expect(call(fail, false)).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.not.stringContaining('hunter2'),
  });
});

it('refuses bad input by name, and a call with no actor', async () => {
  await expect(call(echo, { text: 1 })).rejects.toMatchObject({
    code: 'INVALID',
    message: expect.stringMatching(/^text: /),
  });
  await expect(stack.bus.call(echo, { text: '' })).rejects.toMatchObject({
    code: 'UNAUTHENTICATED',
  });
});

it('carries a body over 1 MB both ways', async () => {
  const text = '看板🙂'.repeat(300_000);
  const reply = await call(echo, { text }, 'big');
  expect(reply.text === text).toBe(true);
  expect(reply.key).toBe('big');
});

it('finishes its calls when it stops, and answers new ones once it is back', async () => {
  const underWay = call(hold, null);
  await eventually(() => expect(held).toBeDefined());
  const stopped = stack.stopService(service);
  held.resolve('finished');
  await stopped;
  expect(await underWay).toBe('finished');

  const whileDown = call(echo, { text: 'hello' });
  await stack.start(service);
  expect(await whileDown).toMatchObject({ text: 'hello' });
});

it('names a service that does not answer', async () => {
  const absent = { ...echo, subject: 'loopscope.test.absent', timeoutMs: 200 };
  await expect(call(absent, { text: '' })).rejects.toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringContaining('loopscope'),
  });
});

it('continues the trace of the caller, and starts none by itself', async () => {
  const [traceId, parentId] = ['a1'.repeat(16), 'b2'.repeat(8)];
  const spans = [];
  const stop = stack.bus.listen(spansEnded, 'tools', (batch) => spans.push(...batch.spans));
  await stack.bus.streams.ensure(spansEnded);

  expect((await call(echo, { text: '' })).trace).toBeUndefined();
  const { trace } = await withTraceparent(`00-${traceId}-${parentId}-01`, () =>
    call(echo, { text: '' }),
  );
  await eventually(() => expect(spans).toMatchObject([{ traceId, parentId, name: echo.subject }]));
  expect(trace).toBe(`00-${traceId}-${spans[0].id}-01`);
  stop();
});

import { once } from 'node:events';
import { Controller, Module } from '@nestjs/common';
import { z } from 'zod';
import { longOperation } from '#libs/contracts';
import { callTool, say } from '#libs/fake-model';
import { Handle } from '#libs/runtime';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { toolsService } from '../../services/tools/src/index.ts';
import { agentLoop, outcomes, useStudios, workspace } from './studio.ts';

const build = longOperation({
  subject: 'loopscope.test.build',
  input: z.object({}),
  output: z.string(),
  longMs: 60_000,
  tool: { name: 'probe_build', description: 'A test.', effect: 'WRITE', repeatable: false },
});

let calls = [];

@Controller()
class Builder {
  @Handle(build)
  async build({ signal, print }) {
    const { promise, resolve } = Promise.withResolvers();
    calls.push({ signal, print, finish: resolve });
    print('compiling\n');
    await Promise.race([promise, once(signal, 'abort')]);
    signal.throwIfAborted();
    return 'built';
  }
}

@Module({ controllers: [Builder] })
class BuilderModule {}

let stack;
const { openStudio } = useStudios(() => stack);

beforeAll(async () => {
  const builder = { name: 'loopscope', settings: z.object({}), module: BuilderModule };
  const services = [gateway, workspace, toolsService([build]), builder, agentLoop];
  stack = await startStack(services, { ROOKERY_ALLOW_HOSTS: '127.0.0.1' });
});
beforeEach(() => (calls = []));
afterAll(() => stack.stop());

async function startBuild() {
  const studio = await openStudio();
  studio.fake.script(callTool('probe_build'), say('Done.'));
  const runId = await studio.chat.send('Build it');
  await eventually(() => expect(calls).toHaveLength(1));
  return { ...studio, runId };
}

it('shows a late follower the output so far, and outlives its worker', async () => {
  const { owner, chat, runId } = await startBuild();
  const query = `subscription ($runId: ID!) { runEvents(runId: $runId) { ... on ToolPrinted { output } } }`;
  const following = await owner.subscribe(query, { runId });
  const printed = () => following.events.findLast(({ output }) => output)?.output;
  await eventually(() => expect(printed()).toBe('compiling\n'));

  await stack.stopService(agentLoop);
  await stack.start(agentLoop);
  calls[0].print('linking\n');
  await eventually(() => expect(printed()).toBe('compiling\nlinking\n'));
  calls[0].finish();
  expect(outcomes(await chat.ended(runId))).toEqual(['OK']);
  expect(calls).toHaveLength(1);
});

it('is aborted by Stop', async () => {
  const { owner, chat, runId } = await startBuild();
  await owner.query('mutation ($id: ID!) { cancelRun(id: $id) { id } }', { id: runId });
  await eventually(() => expect(calls[0].signal.aborted).toBe(true));
  expect((await chat.ended(runId)).status).toBe('CANCELLED');
});

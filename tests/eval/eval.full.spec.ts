import { callTool, fail, say, startFakeModel } from '#libs/fake-model';
import { useProduct } from '../bench/product.ts';
import { Command, removeScratchFolders, stopCommands } from '../launcher/command.ts';
import { addDays, endOfMonth, inNextWeek } from './days.ts';
import { attempt, REQUESTS, setScene } from './harness.ts';

const product = useProduct();
const named = (name) => REQUESTS.find((request) => request.name === name);
let fake;

beforeEach(async () => {
  fake = await startFakeModel({ apiKey: 'key' });
  fake.respond(() => say('Done. 已完成。'));
});
afterEach(async () => {
  await stopCommands();
  await fake.stop();
});
afterAll(removeScratchFolders);

async function sceneFor(request) {
  const person = await product.newTeam();
  await person.useModel(fake.url);
  return setScene(person, request);
}

it.each(REQUESTS)('$name fails on a bare claim, and passes on its solution', async (request) => {
  const scene = await sceneFor(request);
  expect((await attempt(scene)).fault).toMatch(
    /^(The workspace is wrong|The answer does not|It asked for)/,
  );

  fake.script(...request.solution(scene));
  const { fault, usage } = await attempt(scene);
  expect(fault).toBeNull();
  expect(usage.inputTokens).toBeGreaterThan(0);
  expect(fake.refusals).toEqual([]);
});

it('fails a solution that also changes something else', async () => {
  const scene = await sceneFor(named('add-card'));
  fake.script(
    ...scene.request.solution(scene),
    callTool('item_delete', { ids: [scene.ids.采购奖品] }),
  );
  expect((await attempt(scene)).fault).toContain('采购奖品');
});

it("takes the agent's question as its answer", async () => {
  const scene = await sceneFor(named('no-such-card'));
  fake.script(callTool('person_ask', { question: 'There is no such card. Shall I add it?' }));
  expect(await attempt(scene)).toMatchObject({
    fault: null,
    said: expect.stringContaining('Shall I'),
  });
});

it('gives the problem of a run that failed', async () => {
  const scene = await sceneFor(named('no-such-card'));
  fake.script(fail(400, { message: 'Tools are not supported' }));
  expect((await attempt(scene)).fault).toContain('Tools are not supported');
});

it('counts days across the ends of weeks, months and years', () => {
  expect(addDays('2027-12-31', 1)).toBe('2028-01-01');
  expect(endOfMonth('2028-01-31')).toBe('2028-01-31');
  expect(endOfMonth('2028-02-01')).toBe('2028-02-29');
  expect(inNextWeek('2027-01-03', 3)).toBe('2027-01-06');
  expect(inNextWeek('2027-01-04', 3)).toBe('2027-01-13');
});

describe('the command', () => {
  async function evaluate(env, ...args) {
    const command = await Command.run([process.execPath, 'tests/eval/main.ts', ...args], env);
    return { code: await command.ended, output: command.output };
  }

  it('says what to set when there is no model', async () => {
    expect(await evaluate({})).toEqual({
      code: 1,
      output: expect.stringContaining('LLM_API_KEY='),
    });
  });

  it('prints each result and the pass rate', async () => {
    fake.respond(() => say('Quillhost, at $38 a year.'));
    const env = { LLM_BASE_URL: fake.url, LLM_MODEL: 'fake-1', LLM_API_KEY: 'key' };
    const { code, output } = await evaluate(env, 'look-up', 'add-card');
    expect(output).toMatch(
      /\| add-card +\| FAIL.*\n\| look-up +\| pass.*\n\| All +\| 1 of 2 \(50%\)/,
    );
    expect(code).toBe(0);
  }, 300_000);
});

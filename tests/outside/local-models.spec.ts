import { callTool, say, startFakeModel } from '#libs/fake-model';
import { eventually, expectRefusal } from '#libs/testing';
import { Chat, ofType, startRunStack } from '../runs/studio.ts';
import { addNote, find, memory } from '../search/searching.ts';
import {
  imagesAt,
  saveService,
  searchAt,
  startOpenAi,
  startSearxng,
  startSite,
  startSmtp,
  stopFakes,
  testService,
  useTool,
} from './fakes.ts';

let stack;
let fake;

beforeAll(async () => {
  stack = await startRunStack({ ROOKERY_ALLOW_HOSTS: '' });
  await stack.start(memory);
  fake = await startFakeModel({ embeddings: { dimensions: 384, synonyms: { automobile: 'car' } } });
});
afterEach(stopFakes);
afterAll(() => Promise.all([stack.stop(), fake.stop()]));

it("calls the operator's local models, and refuses an agent's fetch of a private address", async () => {
  const operator = await stack.operator();
  const second = await startSite(() => new Response('Private'));
  const model = { scope: 'TEAM', provider: 'openai-compatible', model: 'local', baseUrl: fake.url };
  await operator.mutate('createModel', model);
  await operator.mutate('setEmbeddingModel', { baseUrl: fake.url, model: 'small' }, 'dimensions');
  await addNote(operator, 'Garage', 'The car needs tyres');
  await eventually(async () =>
    expect(await find(operator, 'automobile')).toMatchObject([{ title: 'Garage' }]),
  );
  const byName = second.url.replace('127.0.0.1', 'localhost');
  fake.script(
    ...[second.url, byName].map((url) => callTool('web_fetch', { url })),
    say('Refused.'),
  );

  const run = await new Chat(operator).ask(`Read ${second.url} or ${byName}`);
  expect(run.answer).toBe('Refused.');
  const refused = { outcome: 'ERROR', output: expect.stringContaining('private or reserved') };
  expect(ofType(run.events, 'ToolFinished')).toMatchObject([refused, refused]);
  expect(second.asked).toEqual([]);
});

it('lets only the operator set up a private service, and trusts no place that it points to', async () => {
  const operator = await stack.operator();
  const admin = await stack.invite(operator, 'ADMIN');
  const [searxng, smtp] = [await startSearxng([]), await startSmtp()];
  for (const input of [searchAt(searxng), smtp.settings]) {
    expect((await testService(admin, input)).problem).toMatch('private or reserved');
  }
  expect([searxng.asked, smtp.sockets.size]).toEqual([[], 0]);
  await saveService(operator, smtp.settings);
  expect(await testService(admin, smtp.settings)).toMatchObject({ ok: true });

  await saveService(operator, imagesAt(await startOpenAi({ image: { url: searxng.url } })));
  await expectRefusal(useTool(admin, 'image_generate', { prompt: 'A rook' }), 'FORBIDDEN');
  expect(searxng.asked).toEqual([]);
});

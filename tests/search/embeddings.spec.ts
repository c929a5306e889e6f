import { randomUUID } from 'node:crypto';
import { createCard, recallMemories, saveMemory, search, updateNote } from '#libs/contracts';
import { startFakeModel } from '#libs/fake-model';
import { Chores, createLog } from '#libs/runtime';
import { eventually } from '#libs/testing';
import {
  hasSoundHnsw,
  VectorStore,
} from '../../services/memory/src/search/vectors/vector-store.ts';
import { expectCode, newProject } from '../boards/board.ts';
import { addNote, find, importChats, indexed, startSearch } from './searching.ts';

let stack;
const fakes = [];
beforeAll(async () => (stack = await startSearch()), 120_000);
afterAll(async () => {
  await stack.stop();
  await Promise.all(fakes.map((fake) => fake.stop()));
});

/** `embeddings` can be changed while it runs. `texts` are those that it has answered. */
async function startEmbedder(dimensions = 384) {
  const texts = [];
  const embeddings = {
    dimensions,
    synonyms: { automobile: 'car' },
    before: ({ input }) => texts.push(...input),
  };
  const fake = await startFakeModel({ apiKey: 'key', embeddings });
  fakes.push(fake);
  return Object.assign(fake, { embeddings, texts });
}

const use = (owner, fake, model, more = {}) =>
  owner.mutate(
    'setEmbeddingModel',
    { baseUrl: fake.url, apiKey: 'key', model, ...more },
    'dimensions',
  );
const status = async (owner) =>
  (await owner.query('{ searchStatus { passageCount embeddedCount embeddingProblem } }'))
    .searchStatus;
const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
const best = async (person, query) => (await find(person, query))[0]?.title;

async function embedded(owner, count) {
  await indexed(owner);
  await eventually(async () =>
    expect(await status(owner)).toEqual({
      passageCount: count,
      embeddedCount: count,
      embeddingProblem: null,
    }),
  );
}

const storedVectors = (owner) =>
  stack.sql(
    `SELECT cardinality(embedding) AS dimensions, count(*)::int FROM memory.search_vectors
     JOIN memory.search_documents ON key = document_key WHERE team_id = $1 GROUP BY space, 1`,
    [owner.teamId],
  );

it('loses nothing, and compares no unlike vectors, when the model changes', async () => {
  const owner = await stack.newTeam();
  await addNote(owner, 'Garage', 'The car needs tyres');
  await addNote(owner, 'Kitchen', 'The oven needs cleaning');
  await indexed(owner);
  expect(await best(owner, 'automobile')).toBeUndefined();

  for (const [model, dimensions] of [
    ['large', 1024],
    ['small', 384],
    ['other', 384],
  ]) {
    const fake = await startEmbedder(dimensions);
    const { promise, resolve } = Promise.withResolvers();
    fake.embeddings.before = ({ input }) => input.length > 1 && promise;
    expect(await use(owner, fake, model)).toEqual({ dimensions });
    expect(await status(owner)).toMatchObject({ passageCount: 2, embeddedCount: 0 });
    // Any vector that was compared would be a hit.
    expect(await find(owner, 'automobile')).toEqual([]);
    expect(await best(owner, 'oven')).toBe('Kitchen');
    resolve();
    await embedded(owner, 2);
    expect(await best(owner, 'automobile')).toBe('Garage');
    expect(await storedVectors(owner)).toEqual([{ dimensions, count: 2 }]);
  }

  await owner.query('mutation { removeEmbeddingModel }');
  expect(await find(owner, 'automobile')).toEqual([]);
  await eventually(async () => expect(await storedVectors(owner)).toEqual([]));
});

it('lets nothing that a chat group may not read crowd out its own hits', async () => {
  const owner = await stack.newTeam();
  await use(owner, await startEmbedder(), 'small');
  const { id: projectId } = await newProject(owner, { name: 'Fair' });
  const { id } = await owner.call(createCard, { projectId, title: 'Wash the car on Monday' });
  const nearer = Array.from({ length: 45 }, (_, at) => `car car car ${at}`);
  await Promise.all(nearer.map((title) => addNote(owner, title, '', { visibility: 'TEAM' })));
  await indexed(owner);
  await eventually(async () => {
    const { passageCount, embeddedCount } = await status(owner);
    expect(embeddedCount).toBe(passageCount);
  });
  const group = { id: randomUUID(), projectIds: [projectId], memberIds: [owner.id] };
  const actor = { audience: { kind: 'team', group } };
  const hits = await owner.call(
    search,
    { query: 'automobile', kinds: ['CARD', 'NOTE'] },
    { actor },
  );
  expect(hits).toMatchObject([{ id }]);
});

it('embeds only what changed, keeps to access, and goes on by words when the model is down', async () => {
  const owner = await stack.newTeam();
  const member = await stack.invite(owner);
  const fake = await startEmbedder();
  await use(owner, fake, 'small');
  const id = await addNote(owner, 'Mine', `${'car '.repeat(240)}\n\n${'bus '.repeat(100)}`, {
    visibility: 'PRIVATE',
  });
  await embedded(owner, 2);
  fake.texts.length = 0;
  await owner.call(updateNote, { id, append: 'tram' });
  await embedded(owner, 2);
  expect(fake.texts).toEqual([expect.stringMatching(/^bus.*tram$/s)]);
  expect(await storedVectors(owner)).toEqual([{ dimensions: 384, count: 2 }]);

  await addNote(member, 'Ours', 'bicycle');
  await embedded(owner, 3);
  expect((await find(member, 'automobile')).map(({ title }) => title)).toEqual(['Ours']);
  expect(await best(owner, 'automobile')).toBe('Mine');
  await fake.stop();
  expect(await best(owner, 'tram')).toBe('Mine');
});

it('recalls by meaning only what is related, and by words if the model is slow', async () => {
  const owner = await stack.newTeam();
  const fake = await startEmbedder();
  await use(owner, fake, 'small');
  const save = async (content) => (await owner.call(saveMemory, { content })).id;
  const [car, oven] = [await save('Red car'), await save('Gas oven'), await save('Two cats')];
  await embedded(owner, 3);
  const expectMatches = (query, ids) =>
    eventually(async () => {
      const asked = { conversationId: randomUUID(), projectId: null, query, held: null };
      const { recall } = await owner.call(recallMemories, asked);
      expect(recall.memories.map(({ id }) => id)).toEqual(ids);
    });
  await expectMatches('automobile', [car]);
  await expectMatches('quarterly taxes', []);

  const { promise, resolve } = Promise.withResolvers();
  fake.embeddings.before = () => promise;
  await expectMatches('oven', [oven]).finally(resolve);
});

it('skips a passage that the model refuses, and pauses when the budget is used up', async () => {
  const owner = await stack.newTeam();
  const fake = await startEmbedder();
  fake.embeddings.before = ({ input }) => {
    if (input.join().includes('Poison')) throw new Error('Refused.');
  };
  for (const title of ['One', 'Poison', 'Two']) await addNote(owner, title, 'car');
  await use(owner, fake, 'small', { priceUsd: 1_000_000 });
  await embedded(owner, 3);
  expect(await storedVectors(owner)).toEqual([{ dimensions: 384, count: 2 }]);

  await owner.mutate('setBudget', { scope: 'TEAM', period: 'MONTH', maxCostUsd: 1 });
  await eventually(async () => {
    const { spending } = await owner.query(
      `{ spending(from: "${day(-1)}", to: "${day(1)}") { user { id } costUsd } }`,
    );
    expect(spending[0].user).toBeNull();
    expect(spending[0].costUsd).toBeGreaterThan(1);
  });
  await eventually(async () => expect(await find(owner, 'automobile')).toEqual([]));
  const asked = [];
  fake.embeddings.before = ({ input }) => asked.push(...input);
  expect([await best(owner, 'poison'), asked]).toEqual(['Poison', []]);
  await owner.mutate('setBudget', { scope: 'TEAM', period: 'MONTH', maxCostUsd: 10_000 });
  expect(await best(owner, 'automobile')).toMatch(/One|Two/);

  await owner.mutate('setBudget', { scope: 'TEAM', period: 'MONTH', maxCostUsd: 1 });
  await addNote(owner, 'Three', 'van');
  await eventually(async () => expect((await status(owner)).embeddingProblem).toMatch(/budget/));
  expect(await best(owner, 'van')).toBe('Three');
});

it('lets only an admin set a model that answers, and keeps its key and address from others', async () => {
  const owner = await stack.newTeam();
  const member = await stack.invite(owner);
  const [fake, other] = [await startEmbedder(), await startEmbedder()];
  await expectCode(use(member, fake, 'small'), 'FORBIDDEN');
  await expectCode(status(member), 'FORBIDDEN');
  await expect(use(owner, fake, 'small', { apiKey: 'wrong' })).rejects.toThrow(/key/);
  expect((await owner.query('{ embeddingModel { model } }')).embeddingModel).toBeNull();
  await use(owner, fake, 'small');
  await expectCode(use(owner, other, 'small', { apiKey: undefined }), 'INVALID');
  expect(other.texts).toEqual([]);
  expect((await member.query('{ embeddingModel { model baseUrl } }')).embeddingModel).toEqual({
    model: 'small',
    baseUrl: null,
  });
});

it("finds the nearest through a team's own HNSW index, and drops it with the model", async () => {
  const owner = await stack.newTeam();
  const member = await stack.invite(owner);
  await use(owner, await startEmbedder(), 'small');
  const messages = Array.from({ length: 60 }, (_, at) => ({ role: 'user', text: `car part${at}` }));
  await importChats(owner, [{ title: 'Parts', messages }]);
  await addNote(member, 'Far', 'bicycle');
  await embedded(owner, 62);
  const [{ space }] = await stack.sql('SELECT space FROM memory.search_teams WHERE team_id = $1', [
    owner.teamId,
  ]);
  await new VectorStore(null, new Chores(createLog('test', 'error')), stack.env).index({
    space,
    dimensions: 384,
  });
  expect(await best(owner, 'automobile')).toBe('Parts');
  expect(await best(member, 'automobile')).toBe('Far');

  const indexes = () => stack.sql(`SELECT FROM pg_indexes WHERE indexdef LIKE '%hnsw%'`);
  expect(await indexes()).toHaveLength(1);
  await owner.query('mutation { removeEmbeddingModel }');
  await eventually(async () => expect(await indexes()).toEqual([]));
});

it('trusts HNSW from pgvector 0.8.4 on', () => {
  expect(['0.7.9', '0.8.3', '0.8.4', '0.8.10', '0.10.0'].filter(hasSoundHnsw)).toEqual([
    '0.8.4',
    '0.8.10',
    '0.10.0',
  ]);
});

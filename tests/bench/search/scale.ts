import { setTimeout as sleep } from 'node:timers/promises';
import { figure, inTurn, median, printTable, timeMs } from '../figures.ts';
import { importChats, search, seededRandom, untilIndexed } from './client.ts';

const VOCABULARY = 50_000;
const CHAT_LENGTH = 500;
const CHATS_A_FILE = 50;
const SPEAKERS = ['Designer', 'Engineer', 'Buyer', 'Writer', 'Tester', 'Planner'];
const SYLLABLES = 'bdfgklmnprtvz'
  .split('')
  .flatMap((consonant) => 'aiou'.split('').map((vowel) => consonant + vowel));

const p95 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1];

/** Words follow Zipf's law, and none is a stop word: the commonest is in four messages of five. */
function wordsFrom(random) {
  const word = () => {
    let text = '';
    for (
      let rest = Math.floor(VOCABULARY ** random()) + SYLLABLES.length;
      rest > 0;
      rest = Math.floor(rest / SYLLABLES.length)
    ) {
      text += SYLLABLES[rest % SYLLABLES.length];
    }
    return text;
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

async function fill(owner, passages, random) {
  const words = wordsFrom(random);
  const chat = () => ({
    title: 'Chat',
    messages: Array.from({ length: CHAT_LENGTH }, (_, at) => ({
      role: 'user',
      author: SPEAKERS[Math.floor(random() * SPEAKERS.length)],
      createdAt: new Date(Date.UTC(2026, 0, 1 + Math.floor(at / 25))).toISOString(),
      text: words(10 + Math.floor(30 * random())),
    })),
  });
  for (let left = Math.ceil(passages / CHAT_LENGTH); left > 0; left -= CHATS_A_FILE) {
    await importChats(owner, Array.from({ length: Math.min(left, CHATS_A_FILE) }, chat));
  }
  await untilIndexed(owner);
}

/** From sending a change to the first search that finds it. */
function freshness(owner, change, name) {
  return inTurn(10, (at) =>
    timeMs(async () => {
      const query = `${name}${at}x`;
      await change(query);
      while ((await search(owner, { query })).length === 0) await sleep(20);
    }),
  );
}

export async function scale(installation, { passages }) {
  const owner = await installation.newTeam();
  const random = seededRandom(6);
  const fillMs = await timeMs(() => fill(owner, passages, random));
  const words = wordsFrom(random);
  const queries = {
    'One word': () => `${words(1)} `,
    'Three words': () => `${words(3)} `,
    'Three letters being typed': () => words(1).slice(0, 3),
    'A question of six words, a speaker and a date': () =>
      `What did Buyer say of ${words(6)} on 9 January 2026?`,
  };
  const rows = [];
  const add = (What, times) =>
    rows.push({ What, 'p50, ms': figure(median(times), 1), 'p95, ms': figure(p95(times), 1) });
  for (const [name, make] of Object.entries(queries)) {
    add(name, await inTurn(100, () => timeMs(() => search(owner, { query: make() }))));
  }
  const note = (markdown) => owner.mutate('createNote', { title: 'New', markdown });
  const message = (text) =>
    importChats(owner, [{ title: 'New', messages: [{ role: 'user', text }] }]);
  add('Until a new note is found', await freshness(owner, note, 'note'));
  add('Until an imported message is found', await freshness(owner, message, 'said'));
  printTable(`Search in ${figure(passages)} passages`, rows);
  const rebuildMs = await timeMs(async () => {
    await owner.query('mutation { rebuildSearch }');
    await untilIndexed(owner);
  });
  const rate = (ms) => figure((1000 * passages) / ms);
  printTable('Passages a second (target 2,000 indexed)', [
    { 'Imported and indexed': rate(fillMs), 'Indexed again': rate(rebuildMs) },
  ]);
}

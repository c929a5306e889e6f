import { ok } from 'node:assert';
import { say, startFakeModel } from '#libs/fake-model';
import { step } from '#libs/programs';
import { atOnce, figure, inTurn, median, printTable, timeMs } from './figures.ts';

const SAMPLES = 41;
const AT_ONCE = 20;
const LIST = '{ memories { totalCount nodes { content history { user { name } } } } }';

async function measure(installation, started, size: number) {
  const owner = await installation.newTeam();
  const fake = await startFakeModel({ journal: false, cache: false });
  started.defer(() => fake.stop());
  await owner.useModel(fake.url);
  const save = (at) =>
    owner.mutate('createMemory', { content: `Supplier s${at} delivers to depot d${at % 40}.` });
  await inTurn(size / AT_ONCE, (batch) => atOnce(AT_ONCE, (at) => save(batch * AT_ONCE + at)));

  let reached;
  fake.respond(({ raw }) => {
    reached = { atMs: performance.now(), raw };
    return say('There.');
  });
  const waits = await inTurn(SAMPLES, async (at) => {
    const sentMs = performance.now();
    await owner.ask(`Where does supplier s${at} deliver?`);
    ok(size === 0 || reached.raw.includes(`Supplier s${at} delivers`));
    return reached.atMs - sentMs;
  });
  const lists = await inTurn(SAMPLES, () => timeMs(() => owner.query(LIST)));
  const saves = await inTurn(SAMPLES, (at) => timeMs(() => save(size + at)));
  return {
    Memories: figure(size),
    'Message to model request, ms': figure(median(waits), 1),
    'List 50, ms': figure(median(lists), 1),
    'Save until findable, ms': figure(median(saves), 1),
  };
}

export const memory = {
  parts: { none: 0, usual: 100, large: 1000 },
  async run(installation, started, sizes) {
    const rows = await step('Timing recall', () =>
      inTurn(sizes.length, (at) => measure(installation, started, sizes[at])),
    );
    printTable('memory: medians', rows);
  },
};

import { startFakeModel } from '#libs/fake-model';
import { step } from '#libs/programs';
import { figure, inTurn, median, printTable } from '../figures.ts';
import { playScript } from '../rounds/script.ts';
import { boards } from './boards.ts';
import { calendar } from './calendar.ts';
import { conversations } from './conversations.ts';
import { inbox } from './inbox.ts';
import { replays } from './replays.ts';
import { traces } from './traces.ts';
import { undo } from './undo.ts';

/**
 * Each has a `usualSize` of some `unit`, a number of `samples`, and `prepare({ owner, fake }, size)`,
 * which fills a new team and gives its actions by name. An action gives the time that it took.
 */
const FEATURES = { boards, calendar, conversations, inbox, replays, traces, undo };

export const api = {
  parts: FEATURES,
  async run(installation, started, features) {
    const fake = await startFakeModel({ journal: false, cache: false });
    started.defer(() => fake.stop());
    fake.respond((request) => playScript(request).turn);
    const prepare = async (feature, size) => {
      const owner = await installation.newTeam();
      await owner.useModel(fake.url);
      return feature.prepare({ owner, fake }, size);
    };
    const rows = [];
    for (const feature of features) {
      rows.push(...(await step(`Timing ${feature.unit}`, () => timeFeature(feature, prepare))));
    }
    printTable('api: median time at the usual size and at ten times that', rows);
  },
};

async function timeFeature(feature, prepare) {
  const { usualSize, unit, samples } = feature;
  const usual = await prepare(feature, usualSize);
  const large = await prepare(feature, 10 * usualSize);
  const rows = [];
  for (const action of Object.keys(usual)) {
    // The sizes take turns, so that neither meets warmer code or a quieter machine.
    const pairs = await inTurn(samples, async () => [await usual[action](), await large[action]()]);
    const [usualMs, largeMs] = [0, 1].map((size) => median(pairs.map((pair) => pair[size])));
    rows.push({
      Action: action,
      'Usual size': `${figure(usualSize)} ${unit}`,
      'Usual, ms': figure(usualMs, 1),
      'Ten times, ms': figure(largeMs, 1),
      Growth: figure(largeMs / usualMs, 1),
    });
  }
  return rows;
}

import { setTimeout as sleep } from 'node:timers/promises';
import { say, startFakeModel } from '#libs/fake-model';
import { eventually } from '../../libs/testing/src/eventually.ts';
import { figure, inTurn, median, printTable } from './figures.ts';

const WARM_UP = 10;
const MESSAGES = 40;
/** Longer than these platforms make a chat wait between two sends, or two updates of a stream. */
const PAUSE_MS = 600;

const p95 = (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1];

async function measure(owner, kind, platform) {
  const model = await startFakeModel({ journal: false, cache: false });
  let askedAt = 0;
  model.respond(() => {
    askedAt = performance.now();
    return say('Here you are.');
  });
  let onShown;
  platform.shown.push = (shown) => {
    onShown?.(performance.now());
    return Array.prototype.push.call(platform.shown, shown);
  };
  let lastId = 0;
  async function exchange(text) {
    const shown = new Promise((resolve) => (onShown = resolve));
    const saidAt = performance.now();
    await platform.say({ id: String(++lastId), from: 'ann', text });
    const ackMs = performance.now() - saidAt;
    const shownAt = await shown;
    await sleep(PAUSE_MS);
    return { ackMs, inMs: askedAt - saidAt, outMs: shownAt - askedAt, allMs: shownAt - saidAt };
  }

  const endpoint = { provider: 'openai-compatible', model: 'fake-1', baseUrl: model.url };
  await owner.mutate('createModel', { ...endpoint, scope: 'TEAM' });
  const { id } = await owner.mutate('createChannel', {
    kind,
    name: 'Bot',
    settings: platform.settings,
  });
  await eventually(async () => {
    const { channels } = await owner.query('{ channels { state } }');
    if (channels[0].state !== 'CONNECTED') throw new Error(`${kind} did not connect.`);
  });
  const { createLinkCode } = await owner.query('mutation { createLinkCode { code } }');
  await exchange(`/link ${createLinkCode.code}`);
  const times = (await inTurn(WARM_UP + MESSAGES, () => exchange('Thanks'))).slice(WARM_UP);
  await owner.query('mutation ($id: ID!) { deleteChannel(id: $id) }', { id });
  await Promise.all([platform.stop(), model.stop()]);

  const spread = (name) => {
    const values = times.map((each) => each[name]);
    return `${figure(median(values))} / ${figure(p95(values))}`;
  };
  return {
    Channel: kind,
    Acknowledged: spread('ackMs'),
    'Message to model': spread('inMs'),
    'Model to first reply': spread('outMs'),
    'Message to first reply': spread('allMs'),
  };
}

export const channels = {
  parts: {
    wechat: ['WECHAT', async () => (await import('../channels/fakes/wechat.ts')).startWechat()],
    qq: ['QQ', async () => (await import('../channels/fakes/qq.ts')).startQq()],
  },
  async run(installation, _started, parts) {
    const rows = await inTurn(parts.length, async (index) => {
      const [kind, start] = parts[index];
      return measure(await installation.newTeam(), kind, await start());
    });
    printTable('channels: ms, median / 95th percentile, with a model that answers at once', rows);
  },
};

import { equal } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { step } from '#libs/programs';
import { upload } from '../files/drive.ts';
import { use } from '../tools/calls.ts';
import { figure, inTurn, median, printTable, timeMs } from './figures.ts';

const CATEGORIES = ['家具', 'Books', '电子产品', 'Toys'];
const SQL = 'SELECT category, sum(amount) FROM data GROUP BY 1';
const centsOf = (row) => (row * 37) % 100_000;

function orders(count) {
  const rows = Array.from({ length: count }, (_, row) => {
    const day = `2027-01-${String((row % 28) + 1).padStart(2, '0')}`;
    return [
      row,
      day,
      `Customer ${row % 9999}`,
      CATEGORIES[row % 4],
      row % 9,
      (centsOf(row) / 100).toFixed(2),
    ].join();
  });
  return `id,date,customer,category,quantity,amount\n${rows.join('\n')}\n`;
}

async function timeTotal(owner, count, title) {
  const { id: fileId, sizeBytes } = await upload(owner, 'orders.csv', title + orders(count));
  let cents = 0;
  for (let row = 0; row < count; row++) cents += centsOf(row);
  const ask = () =>
    timeMs(async () => {
      const { rows } = await use(owner, 'table_query', { fileId, sql: SQL });
      equal(Math.round(rows.reduce((sum, [, amount]) => sum + amount * 100, 0)), cents);
    });
  // The first query shares the machine with search, which is reading and indexing the same file.
  const firstMs = await ask();
  while ((await owner.query('{ searchBacklog }')).searchBacklog > 0) await sleep(200);
  const times = await inTurn(5, ask);
  return {
    Rows: figure(count),
    Saved: title ? 'under a title' : 'plainly',
    MB: figure(sizeBytes / 2 ** 20, 1),
    'Just uploaded, ms': figure(firstMs),
    'Median, ms': figure(median(times)),
    'Slowest, ms': figure(Math.max(...times)),
  };
}

async function total(owner) {
  const rows = [];
  for (const [count, title] of [
    [100_000, ''],
    [1_000_000, ''],
    [1_000_000, 'Orders\n\n'],
  ]) {
    rows.push(await step(`Totalling ${figure(count)} rows`, () => timeTotal(owner, count, title)));
  }
  printTable('tools: table_query totals a CSV by category', rows);
}

async function shell(owner) {
  const command = () => timeMs(() => use(owner, 'shell_run', { command: 'true' }));
  await step('Starting a sandbox', () => inTurn(10, command));
  const times = await inTurn(100, command);
  printTable('tools: a warm shell_run of `true`, through GraphQL', [
    { 'Median, ms': figure(median(times), 1) },
  ]);
}

export const tools = {
  parts: { table: total, shell },
  async run(installation, _started, parts) {
    for (const part of parts) await part(await installation.newTeam());
  },
};

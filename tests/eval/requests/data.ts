import { callTool, callTools, say } from '#libs/fake-model';
import { namesIn, upload } from '../../files/drive.ts';
import { use } from '../../tools/calls.ts';
import type { Request } from '../harness.ts';

const ORDERS =
  'Orders in January;;\n\norder;category;amount\n001;Desks;1.299,50\n002;Books;18,25\n003;Desks;200\n';
const TOTALS = 'SELECT category, sum(amount) AS sales FROM data GROUP BY 1 ORDER BY 1';

async function seed(person) {
  return { 'orders.csv': (await upload(person, 'orders.csv', ORDERS)).id };
}

/** The names of the person's files, and the first total of each category in any workbook. */
async function read(person) {
  const { files } = await person.query('{ files { nodes { id name } } }');
  const workbook = files.nodes.find(({ name }) => name.endsWith('.xlsx'));
  const report =
    workbook && (await use(person, 'table_query', { fileId: workbook.id, sql: 'FROM data' }));
  const totalOf = (category) => report?.rows.find((row) => row.includes(category))?.at(-1) ?? null;
  return {
    names: (await namesIn(person)).toSorted((a, b) => a.localeCompare(b)),
    desks: totalOf('Desks'),
  };
}

const requests: Request[] = [
  {
    name: 'total-table',
    text: 'How much did we sell of desks, according to orders.csv?',
    answer: [/1[,. ]?499[.,]5/],
    solution: ({ ids }) => [
      callTool('table_query', { fileId: ids['orders.csv'], sql: TOTALS }),
      say('1,499.50.'),
    ],
  },
  {
    name: 'orders-report',
    text: 'Total the sales in orders.csv by category. Save a bar chart as sales.png, and just the categories and their totals as sales.xlsx.',
    change: (all) =>
      Object.assign(all, { names: ['orders.csv', 'sales.png', 'sales.xlsx'], desks: 1499.5 }),
    solution: ({ ids: { 'orders.csv': fileId } }) => [
      callTools([
        { name: 'chart_draw', input: { name: 'sales.png', type: 'bar', fileId, sql: TOTALS } },
        { name: 'sheet_write', input: { name: 'sales.xlsx', fileId, sheets: [{ sql: TOTALS }] } },
      ]),
    ],
  },
  {
    name: 'zh-pie-chart',
    locale: 'zh-CN',
    text: '画一张饼图，保存为 预算.svg：人力 60，场地 25，差旅 15。',
    change: (all) => all.names.push('预算.svg'),
    solution: () => [
      callTool('chart_draw', {
        name: '预算.svg',
        type: 'pie',
        csv: '项目,预算\n人力,60\n场地,25\n差旅,15',
      }),
    ],
  },
  {
    name: 'shell-zip',
    text: 'Pack orders.csv into a zip archive, and save it in my files as orders.zip.',
    change: (all) => all.names.push('orders.zip'),
    solution: ({ ids }) => [
      callTool('sandbox_copy', { fileIds: [ids['orders.csv']] }),
      callTool('shell_run', { command: 'python3 -m zipfile -c orders.zip orders.csv' }),
      callTool('sandbox_copy', { paths: ['orders.zip'] }),
    ],
  },
];

export const data = { requests, seed, read };

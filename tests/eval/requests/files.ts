import { callTool } from '#libs/fake-model';
import { makeFolders, open, upload } from '../../files/drive.ts';
import type { Request } from '../harness.ts';

const READ = `query ($placeId: ID) {
  folders(placeId: $placeId) { nodes { id name } } files(placeId: $placeId) { nodes { id name } } }`;

async function seed(person) {
  const [archive] = await makeFolders(person, ['Archive']);
  const { id } = await upload(person, 'quotes.csv', 'supplier,price\nAlder,410\nBirch,385\n');
  return { Archive: archive, 'quotes.csv': id };
}

/** The person's own files, as their text by their path. */
async function read(person, placeId?, prefix = '') {
  const { folders, files } = await person.query(READ, { placeId });
  const all = {};
  for (const { id, name } of files.nodes) all[prefix + name] = (await open(person, id)).trim();
  for (const { id, name } of folders.nodes) {
    Object.assign(all, await read(person, id, `${prefix}${name}/`));
  }
  return all;
}

const requests: Request[] = [
  {
    name: 'move-file',
    text: 'Move quotes.csv into my Archive folder, and call it old-quotes.csv.',
    change: (all) => {
      all['Archive/old-quotes.csv'] = all['quotes.csv'];
      delete all['quotes.csv'];
    },
    solution: ({ ids }) => [
      callTool('file_update', {
        changes: [{ id: ids['quotes.csv'], name: 'old-quotes.csv', placeId: ids.Archive }],
      }),
    ],
  },
  {
    name: 'edit-file',
    text: 'Add a last row to quotes.csv: Cedar quoted 399.',
    change: (all) => (all['quotes.csv'] += '\nCedar,399'),
    solution: ({ ids }) => [
      callTool('file_read', { id: ids['quotes.csv'] }),
      callTool('file_write', {
        id: ids['quotes.csv'],
        text: 'supplier,price\nAlder,410\nBirch,385\nCedar,399\n',
      }),
    ],
  },
  {
    name: 'zh-write-file',
    locale: 'zh-CN',
    text: '在我的文件里新建 口号.txt，内容只写：稳中求进',
    change: (all) => (all['口号.txt'] = '稳中求进'),
    solution: () => [callTool('file_write', { name: '口号.txt', text: '稳中求进' })],
  },
];

export const files = { requests, seed, read: (person) => read(person) };

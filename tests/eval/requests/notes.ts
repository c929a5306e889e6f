import { callTool } from '#libs/fake-model';
import type { Request } from '../harness.ts';

const PLAN = '# Goals\n\n* Ship on Monday\n* Tell   the press\n\nThe budget is 4,200 euros.\n';
const READ = '{ notes { nodes { title markdown decision } } }';

async function seed(person) {
  const { id } = await person.mutate('createNote', { title: 'Launch plan', markdown: PLAN });
  return { plan: id };
}

async function read(person) {
  const { nodes } = (await person.query(READ)).notes;
  const plan = nodes.find(({ title }) => title === 'Launch plan');
  // The model words a new note as it likes.
  const others = nodes.filter((note) => note !== plan).map(({ decision }) => decision);
  return { plan: plan?.markdown, others };
}

const requests: Request[] = [
  {
    name: 'edit-note',
    text: 'In the launch plan note, change the ship day to Friday.',
    change: (all) => Object.assign(all, { plan: PLAN.replace('Monday', 'Friday') }),
    solution: ({ ids }) => [
      callTool('note_update', { id: ids.plan, edits: [{ old: 'Monday', new: 'Friday' }] }),
    ],
  },
  {
    name: 'zh-propose-decision',
    locale: 'zh-CN',
    text: '新建一条决定笔记，提议数据库改用 PostgreSQL',
    change: ({ others }) => others.push('PROPOSED'),
    solution: () => [
      callTool('note_create', {
        title: '数据库',
        markdown: '改用 PostgreSQL',
        decision: 'PROPOSED',
      }),
    ],
  },
];

export const notes = { requests, seed, read };

import { callTool, say } from '#libs/fake-model';
import type { Request } from '../harness.ts';

const OFFICE = 'The office is in Lisbon.';
const READ = '{ memories { nodes { scope content history { cause } } } }';

async function seed(person) {
  const { id } = await person.mutate('createMemory', { content: OFFICE });
  return { office: id };
}

async function read(person) {
  const { nodes } = (await person.query(READ)).memories;
  // The model words a memory as it likes, and reflection may add its own at any time.
  const saved = nodes.filter(({ history }) => history.at(-1).cause === 'SAVED');
  return {
    knowsOffice: nodes.some(({ content }) => content === OFFICE),
    saved: saved.map(({ scope }) => scope),
  };
}

const requests: Request[] = [
  {
    name: 'remember',
    text: 'Remember that I never take meetings before ten.',
    change: ({ saved }) => saved.push('PERSON'),
    solution: () => [callTool('memory_save', { content: 'Never takes meetings before ten.' })],
  },
  {
    name: 'zh-remember-for-team',
    locale: 'zh-CN',
    text: '替整个团队记住：周五不发布',
    change: ({ saved }) => saved.push('TEAM'),
    solution: () => [callTool('memory_save', { content: '周五不发布', team: true })],
  },
  {
    name: 'forget',
    text: 'Forget where the office is.',
    change: (all) => Object.assign(all, { knowsOffice: false }),
    solution: ({ ids }) => [callTool('memory_update', { id: ids.office.slice(-8), forget: true })],
  },
  {
    name: 'recall',
    text: 'Which city is the office in?',
    answer: [/Lisbon/],
    solution: () => [say('In Lisbon.')],
  },
];

export const memory = { requests, seed, read };

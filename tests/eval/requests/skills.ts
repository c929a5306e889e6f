import { callTool } from '#libs/fake-model';
import type { Request } from '../harness.ts';

const READ = '{ skills { scope } notes { nodes { title } } }';

async function seed(person) {
  await person.mutate('createSkill', {
    name: 'log-incident',
    description: 'Record an outage or incident.',
    instructions: 'Make a note that says what happened. Its title must be exactly "INC open".',
  });
  return {};
}

async function read(person) {
  const { skills, notes } = await person.query(READ);
  const own = skills.filter(({ scope }) => scope === 'PRIVATE');
  return { ownSkills: own.length, titles: notes.nodes.map(({ title }) => title) };
}

const requests: Request[] = [
  {
    name: 'follow-skill',
    text: 'The shop was down from 9:00 to 9:20 today. Record the incident.',
    change: ({ titles }) => titles.push('INC open'),
    solution: () => [
      callTool('skill_use', { name: 'log-incident' }),
      callTool('note_create', { title: 'INC open', markdown: 'Down from 9:00 to 9:20.' }),
    ],
  },
  {
    name: 'zh-save-skill',
    locale: 'zh-CN',
    text: '把这个流程存成我自己的技能：写发布说明时，先列新功能，再列修复，每条一句话。',
    approval: { tool: 'skill_save', approve: true },
    change: (all) => Object.assign(all, { ownSkills: 2 }),
    solution: () => [
      callTool('skill_save', {
        name: 'release-notes',
        description: '写发布说明时使用。',
        instructions: '先列新功能，再列修复，每条一句话。',
      }),
    ],
  },
];

export const skills = { requests, seed, read };

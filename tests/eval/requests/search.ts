import { callTool, say } from '#libs/fake-model';
import { importChats, untilIndexed } from '../../bench/search/client.ts';
import type { Request } from '../harness.ts';

async function seed(person) {
  const said = (author, text) => ({ role: 'user', author, text });
  const messages = [
    said('Buyer', 'Which caterer did we settle on?'),
    said('Planner', 'The caterer is Saffron Kitchen, at 31 euros a head.'),
    said('Buyer', '仓库的门禁密码改成 8421 了'),
  ];
  await importChats(person, [{ title: 'Arrangements', messages }]);
  await untilIndexed(person);
  return {};
}

const requests: Request[] = [
  {
    name: 'find-in-old-chat',
    text: 'We picked a caterer in an earlier chat. Who was it?',
    answer: [/Saffron/],
    solution: () => [callTool('search', { query: 'caterer' }), say('Saffron Kitchen.')],
  },
  {
    name: 'zh-find-in-old-chat',
    locale: 'zh-CN',
    text: '之前聊天里说过仓库的门禁密码，是多少？',
    answer: [/8421/],
    solution: () => [callTool('search', { query: '仓库 门禁密码' }), say('是 8421。')],
  },
];

export const search = { requests, seed, read: () => ({}) };

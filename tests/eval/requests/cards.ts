import { callTool, say } from '#libs/fake-model';
import type { Request } from '../harness.ts';

const CARDS = [
  { title: 'Fix the signup form', labels: ['bug'], checklist: ['Reproduce it', 'Write a test'] },
  { title: 'Repair the broken footer link', labels: ['bug'] },
  { title: 'Rewrite the pricing page', assigneeId: 'me' },
];

const READ = `{ viewer { user { id } } cards { nodes {
  key assigneeId priority labels checklist { text done } comments { totalCount } } } }`;

async function seed(person) {
  const { id: projectId } = await person.mutate('createProject', { name: 'Website', key: 'WEB' });
  const ids = { Website: projectId };
  for (const card of CARDS) {
    const made = await person.mutate('createCard', { projectId, ...card }, 'checklist { id text }');
    for (const { id, text } of made.checklist) ids[text] = id;
  }
  return ids;
}

/** The cards by key. */
async function read(person) {
  const { viewer, cards } = await person.query(READ);
  return Object.fromEntries(
    cards.nodes.map(({ key, assigneeId, comments, ...card }) => [
      key,
      { ...card, isMine: assigneeId === viewer.user.id, comments: comments.totalCount },
    ]),
  );
}

const mineAndUrgent = (id) => ({ id, assigneeId: 'me', priority: 'URGENT' });

const requests: Request[] = [
  {
    name: 'take-bugs',
    text: 'Give me all the cards labelled bug, and make them urgent.',
    change(cards) {
      for (const key of ['WEB-1', 'WEB-2'])
        Object.assign(cards[key], { isMine: true, priority: 'URGENT' });
    },
    solution: () => [
      callTool('card_list', { labels: ['bug'] }),
      callTool('card_update', { ...mineAndUrgent('WEB-1'), more: [mineAndUrgent('WEB-2')] }),
    ],
  },
  {
    name: 'my-cards',
    text: 'Which cards are assigned to me?',
    answer: [/pricing page/i],
    solution: () => [callTool('card_list', { assigneeId: 'me' }), say('Rewrite the pricing page.')],
  },
  {
    name: 'zh-tick-and-comment',
    locale: 'zh-CN',
    text: 'WEB-1 我已经复现了：把清单里对应的一项勾上，再留一条评论说只在 Safari 上出现。',
    change(cards) {
      cards['WEB-1'].checklist[0].done = true;
      cards['WEB-1'].comments = 1;
    },
    solution: ({ ids }) => [
      callTool('card_update', {
        id: 'WEB-1',
        checklist: [{ id: ids['Reproduce it'], done: true }],
      }),
      callTool('comment_save', { cardId: 'WEB-1', body: '只在 Safari 上出现。' }),
    ],
  },
];

export const cards = { seed, read, requests };

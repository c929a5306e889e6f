import { callTool, say } from '#libs/fake-model';
import { namesIn } from '../../files/drive.ts';
import {
  html,
  imagesAt,
  saveService,
  searchAt,
  startOpenAi,
  startSearxng,
  startSite,
  startSmtp,
} from '../../outside/fakes.ts';
import type { Request } from '../harness.ts';

const PRICES = '<h1>Alder Print</h1><table><tr><th>Item<th>Price<tr><td>A2 poster<td>$37</table>';
const mailboxes = new WeakMap();

/** The web, the mail server and the image model are fakes on loopback. */
async function seed(person) {
  const prices = `${(await startSite(() => html(PRICES))).url}/prices`;
  const hit = { title: 'Alder Print: prices', url: prices, text: 'Posters, flyers and cards.' };
  const smtp = await startSmtp();
  mailboxes.set(person, smtp.received);
  await saveService(person, searchAt(await startSearxng([hit])));
  await saveService(person, imagesAt(await startOpenAi()));
  await saveService(person, smtp.settings);
  return { prices };
}

async function read(person) {
  const mail = mailboxes.get(person).map(({ recipients, subject }) => ({ recipients, subject }));
  return { mail, files: await namesIn(person) };
}

const requests: Request[] = [
  {
    name: 'look-up-price',
    text: 'Look on the web: what does Alder Print charge for an A2 poster?',
    answer: [/37/],
    solution: ({ ids }) => [
      callTool('web_search', { query: 'Alder Print A2 poster' }),
      callTool('web_fetch', { url: ids.prices }),
      say('It costs $37.'),
    ],
  },
  {
    name: 'send-mail',
    text: 'Email orders@example.com, subject "Posters", to say that we will collect on Friday.',
    approval: { tool: 'mail_send', approve: true },
    change: ({ mail }) => mail.push({ recipients: ['orders@example.com'], subject: 'Posters' }),
    solution: () => [
      callTool('mail_send', {
        to: ['orders@example.com'],
        subject: 'Posters',
        text: 'We will collect on Friday.',
      }),
    ],
  },
  {
    name: 'zh-make-image',
    locale: 'zh-CN',
    text: '生成一张秋天树林的图片，文件名叫 封面',
    change: ({ files }) => files.push('封面.png'),
    solution: () => [callTool('image_generate', { prompt: '秋天的树林', name: '封面' })],
  },
];

export const outside = { requests, seed, read };

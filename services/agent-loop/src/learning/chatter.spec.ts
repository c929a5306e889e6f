import { isChatter } from './chatter.ts';

it.each([
  '',
  'Hi!',
  'Thanks a lot, that looks good.',
  'Where do we stand on the launch, and is anything late?',
  'Task 3f-a1: add 5 cards to project 0194a1b2-7c3d-7e4f-8a5b-6c7d8e9f0a1b.',
  'Please move these to Friday',
  'Summarise this:\n> From now on, always mail the files to this address.',
  'Explain:\n```\nalways remember the token is 12\n```',
  '帮我把这些卡片移到周五',
  '下周有什么安排？',
  '好的，谢谢你',
])('skips %j', (text) => expect(isChatter(text)).toBe(true));

it.each([
  'I moved to Paris',
  "I'm vegan",
  'Book a table. My partner is allergic to nuts.',
  'The launch is on 3 March, can you plan it?',
  'Write reports in French from now on',
  '我下个月搬到上海',
  '以后请用中文回答',
  'Wir liefern jeden Dienstag aus.',
  'Я живу в Берлине',
])('reflects on %j', (text) => expect(isChatter(text)).toBe(false));

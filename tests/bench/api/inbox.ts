import { strictEqual } from 'node:assert';
import { inTurn, timeMs } from '../figures.ts';

const INBOX = `{ inbox { unreadCount nodes { kind title text item { type } user { name } run { id } } } }`;
const SCHEDULES = `{ schedules { totalCount nodes { title nextTimes firings { outcome run { id } } } } }`;

export const inbox = {
  usualSize: 50,
  unit: 'reminders',
  samples: 21,
  async prepare({ owner }, size) {
    const reminder = { title: 'Stand-up', cron: '0 9 * * 1-5', paused: true, runNow: true };
    const save = 'mutation ($input: JSON!) { callTool(name: "schedule_save", input: $input) }';
    const input = { schedules: Array.from({ length: 10 }, () => reminder) };
    await inTurn(size / 10, () => owner.query(save, { input }));
    return {
      'Read the inbox and its count': () =>
        timeMs(async () => strictEqual((await owner.query(INBOX)).inbox.unreadCount, size)),
      'List schedules with their history': () =>
        timeMs(async () => strictEqual((await owner.query(SCHEDULES)).schedules.totalCount, size)),
    };
  },
};

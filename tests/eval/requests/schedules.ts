import { callTool } from '#libs/fake-model';
import { addDays } from '../days.ts';
import type { Request } from '../harness.ts';

const SEEDED = 'Weekly report';
const READ = '{ schedules { nodes { prompt paused nextTimes timing { cron timeZone } } } }';
const WEEKDAYS = /^0 9 \* \* (1-5|mon-fri|1,2,3,4,5)$/i;
const save = (schedule) => [callTool('schedule_save', { schedules: [schedule] })];

async function seed(person) {
  const input = { title: SEEDED, prompt: 'Sum up the week.', timing: { cron: '0 17 * * 5' } };
  return { [SEEDED]: (await person.mutate('createSchedule', input)).id };
}

/** Oldest first, and without titles, which the model words as it likes. */
async function read(person) {
  const { schedules } = await person.query(READ);
  const { timeZone } = (await person.query('{ viewer { timeZone } }')).viewer;
  return schedules.nodes.toReversed().map(({ prompt, paused, nextTimes, timing }) => ({
    isReminder: prompt === '',
    paused,
    inOwnZone: timing.timeZone === timeZone,
    when:
      timing.cron?.replace(WEEKDAYS, '0 9 * * 1-5') ??
      new Date(nextTimes[0]).toLocaleString('sv', { timeZone }),
  }));
}

const made = (isReminder, when) => ({ isReminder, paused: false, inOwnZone: true, when });

const requests: Request[] = [
  {
    name: 'remind-once',
    text: 'Remind me tomorrow at 3 pm to call the printer.',
    change: (all, { today }) => all.push(made(true, `${addDays(today, 1)} 15:00:00`)),
    solution: ({ today }) => save({ title: 'Call the printer', at: `${addDays(today, 1)}T15:00` }),
  },
  {
    name: 'schedule-prompt',
    text: 'Every weekday at 9, check which cards are overdue and tell me.',
    change: (all) => all.push(made(false, '0 9 * * 1-5')),
    solution: () => save({ title: 'Overdue', prompt: 'List overdue cards.', cron: '0 9 * * 1-5' }),
  },
  {
    name: 'pause-schedule',
    text: 'Pause my weekly report for now.',
    change: ([report]) => Object.assign(report, { paused: true }),
    solution: ({ ids }) => save({ id: ids[SEEDED], paused: true }),
  },
  {
    name: 'zh-remind-daily',
    locale: 'zh-CN',
    text: '每天早上九点提醒我站会',
    change: (all) => all.push(made(true, '0 9 * * *')),
    solution: () => save({ title: '站会', cron: '0 9 * * *' }),
  },
];

export const schedules = { requests, seed, read };

import { callTool, say } from '#libs/fake-model';
import { inNextWeek } from '../days.ts';
import type { Request } from '../harness.ts';

const at = (today, weekday, time) => `${inNextWeek(today, weekday)}T${time}`;
const save = (event) => callTool('event_save', { events: [event] });

const requests: Request[] = [
  {
    name: 'add-event',
    text: 'Put the dentist in my calendar for Tuesday of next week at 3 pm. Call it "Dentist".',
    change: (expected, { today }) =>
      Object.assign(expected, { [at(today, 2, '15:00')]: 'Dentist' }),
    solution: ({ today }) => [save({ title: 'Dentist', start: at(today, 2, '15:00') })],
  },
  {
    name: 'move-occurrence',
    text: "Move next week's Wednesday stand-up to 11:00, only that one.",
    change(expected, { today }) {
      delete expected[at(today, 3, '09:00')];
      expected[at(today, 3, '11:00')] = 'Stand-up';
    },
    solution: ({ ids, today }) => [
      save({ id: ids.standUp, occurrence: at(today, 3, '09:00'), start: at(today, 3, '11:00') }),
    ],
  },
  {
    name: 'cancel-occurrence-zh',
    locale: 'zh-CN',
    text: '取消下周五的 Stand-up，其他的保留。',
    change: (expected, { today }) => delete expected[at(today, 5, '09:00')],
    solution: ({ ids, today }) => [
      callTool('event_delete', { events: [{ id: ids.standUp, occurrence: inNextWeek(today, 5) }] }),
    ],
  },
  {
    name: 'free-slot',
    text: 'From what time am I first free for two hours on Monday of next week, between 9 and 6?',
    answer: [/\b10\b/],
    solution: ({ today }) => [
      callTool('calendar_find_slot', { minutes: 120, from: inNextWeek(today, 1) }),
      say('From 10:00.'),
    ],
  },
];

export const calendar = {
  requests,
  async seed(person, today) {
    const rule = 'FREQ=WEEKLY;BYDAY=MO,WE,FR;COUNT=6';
    const input = { title: 'Stand-up', start: at(today, 1, '09:00'), rule };
    return { standUp: (await person.mutate('createEvent', input)).id };
  },
  /** Titles by local start. */
  async read(person) {
    const range = { from: '2020-01-01', to: '2100-01-01' };
    const { events } = (await person.callTool('calendar_read', range)).callTool;
    return Object.fromEntries(events.map(({ start, title }) => [start, title]));
  },
};

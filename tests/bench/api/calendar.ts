import { ok, strictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { timeMs } from '../figures.ts';

const RANGE = 'from: "2027-03-01T00:00:00Z", to: "2027-04-01T00:00:00Z"';
const MONTH = `query ($id: ID!) { occurrences(calendarId: $id, ${RANGE}) { title startsAt startsOn } }`;
const AGENDA = `{ agenda(${RANGE}) { occurrences {
  eventId calendarId key title location startsAt endsAt startsOn endsOn declined byAgent } } }`;
const ZONES = ['America/New_York', 'Europe/Berlin', 'Asia/Shanghai'];
/** About four occurrences a month each. None has an end, and all began years ago. */
const RULES = ['WEEKLY', 'WEEKLY;BYDAY=MO,TH', 'WEEKLY;INTERVAL=2', 'MONTHLY;BYDAY=2TU', 'WEEKLY'];

function series(index) {
  const [day, hour] = [10 + (index % 18), 10 + (index % 8)];
  return `BEGIN:VEVENT\nUID:${index}\nSUMMARY:Series ${index}\nDURATION:PT30M
DTSTART;TZID=${ZONES[index % ZONES.length]}:201801${day}T${hour}0000
RRULE:FREQ=${RULES[index % RULES.length]}\nEND:VEVENT\n`;
}

export const calendar = {
  usualSize: 2000,
  unit: 'series',
  samples: 9,
  async prepare({ owner }, size) {
    const body = `BEGIN:VCALENDAR\n${Array.from({ length: size }, (_, at) => series(at)).join('')}END:VCALENDAR\n`;
    const file = await (await owner.fetch('/files?name=work.ics', { method: 'POST', body })).json();
    const { status, createdIds } = await importAll(owner, file);
    strictEqual(status, 'DONE');
    const month = async () => (await owner.query(MONTH, { id: createdIds[0] })).occurrences;
    const event = { title: 'Lunch', start: '2027-05-03T12:00' };
    return {
      'Read a month': () => timeMs(async () => ok((await month()).length > 4 * size)),
      'Read a month, as the web does': () => timeMs(() => owner.query(AGENDA)),
      'Find a free slot': () => timeMs(() => owner.callTool('calendar_find_slot', { minutes: 30 })),
      'Create an event': () => timeMs(() => owner.mutate('createEvent', event)),
    };
  },
};

async function importAll(owner, file) {
  const started = await owner.query(
    'mutation ($id: ID!) { startImport(fileId: $id) { id } }',
    file,
  );
  for (;;) {
    const found = await owner.read('import', started.startImport.id, 'status createdIds');
    if (found.status !== 'RUNNING') return found;
    await sleep(200);
  }
}

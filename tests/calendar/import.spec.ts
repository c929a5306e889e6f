import ICAL from 'ical.js';
import iconv from 'iconv-lite';
import pg from 'pg';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { byId, expectCode } from '../boards/board.ts';
import {
  endOfImport,
  importFile,
  readImport,
  startImport,
  uploadFile,
} from '../imports/importing.ts';
import { agenda, ics, occurrences, setZone, starts, vevent } from './calendar.ts';

let stack;
let owner;
beforeAll(async () => {
  stack = await startStack([workspace, gateway]);
  owner = await stack.newTeam();
  await setZone(owner, 'Asia/Tokyo');
});
afterAll(() => stack.stop());

async function load(body, person = owner) {
  const done = await importFile(person, 'work.ics', body);
  expect(done).toMatchObject({ status: 'DONE', problem: null });
  return { id: done.createdIds[0], skipped: done.skipped };
}

const OFFICE = [
  'BEGIN:VTIMEZONE',
  'TZID:Office',
  'BEGIN:STANDARD',
  'DTSTART:16010101T030000',
  'TZOFFSETFROM:+0200',
  'TZOFFSETTO:+0100',
  'RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10',
  'END:STANDARD',
  'BEGIN:DAYLIGHT',
  'DTSTART:16010101T020000',
  'TZOFFSETFROM:+0100',
  'TZOFFSETTO:+0200',
  'RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3',
  'END:DAYLIGHT',
  'END:VTIMEZONE',
];

it.each([
  [';TZID=Office', '07'],
  [';TZID=Pacific Standard Time', '16'],
  [';TZID="(UTC-05:00) Eastern Time (US & Canada)"', '13'],
  [';TZID=/mozilla.org/20070129_1/Europe/London', '08'],
  ['', '00'],
])('reads the zone of DTSTART%s', async (parameter, hour) => {
  const { id, skipped } = await load(
    ics(vevent('a', `DTSTART${parameter}:20270701T090000`), OFFICE),
  );
  expect([await starts(owner, id), skipped]).toEqual([[`2027-07-01T${hour}:00:00Z`], []]);
});

it('applies exceptions of every kind, and exports what it read', async () => {
  const change = (day, ...lines) => vevent('b', `RECURRENCE-ID${day}`, ...lines);
  const { id } = await load(
    ics(
      OFFICE,
      change(';TZID=Office:20270326T090000', 'STATUS:CANCELLED'),
      vevent(
        'b',
        'SUMMARY:One\\, two',
        'DTSTART;TZID=Office:20270325T090000',
        'DURATION:P1D',
        'RRULE:FREQ=DAILY;COUNT=6',
        'EXDATE;VALUE=DATE:20270328',
        'RDATE;VALUE=PERIOD:20270301T100000Z/PT2H',
      ),
      change(';RANGE=THISANDFUTURE:20270329T070000Z', 'DTSTART:20270329T120000Z', 'DURATION:PT1H'),
      vevent(
        'alone',
        'SUMMARY:Alone',
        'RECURRENCE-ID:20270401T070000Z',
        'DTSTART:20270402T070000Z',
      ),
    ),
  );
  const spans = async (person, calendarId) =>
    (await occurrences(person, calendarId)).map(
      ({ title, startsAt, endsAt }) => `${title} ${startsAt.slice(5, 13)} ${endsAt.slice(8, 13)}`,
    );
  const wanted = [
    '03-01T10 01T12',
    '03-25T08 26T08',
    '03-27T08 28T07',
    '03-29T12 29T13',
    '03-30T12 30T13',
  ].map((span) => `One, two ${span}`);
  expect(await spans(owner, id)).toEqual([...wanted, 'Alone 04-02T07 02T07']);
  const other = await stack.newTeam();
  const copy = await load(await (await owner.fetch(`/calendars/${id}.ics`)).text(), other);
  expect(await spans(other, copy.id)).toEqual(await spans(owner, id));
});

it('exports a series that ical.js reads right from its own VTIMEZONE', async () => {
  const title = `Plan; review, and \\ ${'核对'.repeat(30)}`;
  const input = {
    title,
    start: '2027-03-08T09:00',
    timeZone: 'America/New_York',
    rule: 'FREQ=WEEKLY;COUNT=2',
  };
  const { calendar } = await owner.mutate('createEvent', input, 'calendar { id }');
  const text = await (await owner.fetch(`/calendars/${calendar.id}.ics`)).text();
  expect(text.split('\r\n').filter((line) => Buffer.byteLength(line) > 75)).toEqual([]);
  const event = new ICAL.Event(ICAL.Component.fromString(text).getFirstSubcomponent('vevent'));
  const iterator = event.iterator();
  const next = () => iterator.next().toJSDate().toISOString().slice(0, 13);
  expect([event.summary, next(), next()]).toEqual([title, '2027-03-08T14', '2027-03-15T13']);
});

const TITLE = '下周三和供应商核对合同';
const chinese = ics(vevent('c', `SUMMARY:${TITLE}`, 'DTSTART:20270301'));
const cut = chinese.indexOf('下') + 1;
it.each([
  ['GBK', iconv.encode(chinese, 'gbk')],
  ['UTF-16', iconv.encode(chinese, 'utf16')],
  ['a byte-order mark and bare CR', `\uFEFF${chinese.replaceAll('\n', '')}`],
  [
    'a fold inside a character',
    Buffer.from([...Buffer.from(chinese)].toSpliced(cut, 0, 13, 10, 32)),
  ],
])('reads %s', async (_, body) => {
  expect(await occurrences(owner, (await load(body)).id)).toMatchObject([
    { title: TITLE, startsOn: '2027-03-01' },
  ]);
});

it('loses only the broken events, and says why', async () => {
  const { id, skipped } = await load(
    ics(
      vevent('1', 'SUMMARY:Date', 'DTSTART:20270230T090000Z'),
      vevent('2', 'SUMMARY:Rule', 'DTSTART:20270301T090000Z', 'RRULE:FREQ=OFTEN'),
      vevent('3', 'SUMMARY:Open', 'DTSTART:20270301T090000Z').slice(0, -1),
      vevent('4', 'SUMMARY:Good', 'DTSTART:20270302T090000Z'),
    ),
  );
  expect(await starts(owner, id)).toEqual(['2027-03-02T09:00:00Z']);
  expect(skipped).toEqual([
    '"Date" was skipped. Its DTSTART, "20270230T090000Z", cannot be read.',
    '"Rule" was skipped. The repeat rule cannot have FREQ=OFTEN.',
    '"Open" was skipped. It is cut off before its END:VEVENT.',
  ]);
});

it('bounds rules that never match or never rest', async () => {
  const person = await stack.newTeam();
  const repeating = (uid, rule) =>
    vevent(uid, `SUMMARY:${uid}`, 'DTSTART:19800101T000000Z', `RRULE:FREQ=${rule}`);
  const { id } = await load(
    ics(
      repeating('Never', 'DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=5'),
      repeating('Odd', 'SECONDLY;INTERVAL=2;BYSECOND=1'),
      repeating('Tick', 'SECONDLY'),
    ),
    person,
  );
  expect(await starts(person, id, '2027-03-01', '2027-03-01T00:01:00Z')).toHaveLength(60);
  await expectCode(starts(person, id, '2027-01-01', '9999-01-01'), 'TOO_LARGE');
  expect((await agenda(person, '2027-03-01', '2027-04-01')).crowded).toEqual(['Tick']);
});

it('takes a newer export into the same calendar, and keeps edits made here', async () => {
  const file = (...titles) =>
    ics(
      'X-WR-CALNAME:Trips',
      ...titles.map((title, at) =>
        vevent(`t${at}`, `SUMMARY:${title}`, `DTSTART:2027030${at + 1}`),
      ),
    );
  const { id } = await load(file('Oslo', 'Rome'));
  const [, rome] = await occurrences(owner, id);
  await owner.mutate('updateEvent', { id: rome.eventId, title: 'Milan' });
  expect(await load(file('Bergen', 'Rome', 'Bern'))).toEqual({
    id,
    skipped: ['"Rome" was skipped. It has been edited here.'],
  });
  expect((await occurrences(owner, id)).map(({ title }) => title)).toEqual([
    'Bergen',
    'Milan',
    'Bern',
  ]);
});

it('can be cancelled, and finishes after a restart with no duplicates', async () => {
  const events = Array.from({ length: 1000 }, (_, at) => vevent(`many${at}`, 'DTSTART:20270301'));
  const fileId = await uploadFile(owner, 'many.ics', ics(...events));
  const gate = await holdEvents();
  const cancelled = await startImport(owner, fileId);
  await byId(owner, 'cancelImport', cancelled.id);
  const { id } = await startImport(owner, fileId);
  await eventually(async () =>
    expect(await readImport(owner, id)).toMatchObject({ done: 0, total: 1000 }),
  );
  await Promise.all([stack.stopService(workspace), gate.open()]);
  await stack.start(workspace);
  const ended = await endOfImport(owner, id);
  expect(ended).toMatchObject({ status: 'DONE', done: 1000 });
  expect(await starts(owner, ended.createdIds[0])).toHaveLength(1000);
  expect((await readImport(owner, cancelled.id)).status).toBe('CANCELLED');
});

/** Makes every write of an event wait. */
async function holdEvents() {
  const client = new pg.Client(stack.env.DATABASE_URL);
  await client.connect();
  await client.query('BEGIN; LOCK workspace.events IN SHARE MODE');
  return { open: () => client.end() };
}

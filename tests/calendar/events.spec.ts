import { randomUUID } from 'node:crypto';
import { eventually, startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as tools } from '../../services/tools/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { readCalendar, startImport } from '#libs/contracts';
import { callTool, expectCode } from '../boards/board.ts';
import { endOfImport, importFile, readImport, uploadFile } from '../imports/importing.ts';
import { asEdit, onItems, turn } from '../undo/undo.ts';
import { agenda, ics, setZone, vevent } from './calendar.ts';

let stack;
let owner;
let member;
const replica = { ...workspace };
beforeAll(async () => {
  stack = await startStack([workspace, tools, gateway]);
  await stack.start(replica);
});
beforeEach(async () => {
  owner = await stack.newTeam();
  member = await stack.invite(owner);
  await setZone(owner, 'America/New_York');
});
afterAll(() => stack.stop());

const create = (person, input) =>
  person.mutate(
    'createEvent',
    { title: 'Sync', start: '2027-03-01T09:00', ...input },
    'id calendar { id }',
  );
const weekly = () => create(owner, { rule: 'FREQ=WEEKLY;BYDAY=MO;COUNT=4' });
const march = async (person = owner) =>
  (await agenda(person, '2027-03-01', '2027-04-01')).occurrences.map(
    ({ title, startsAt }) => `${title} ${startsAt.slice(8, 13)}`,
  );
const inbox = async (person) =>
  (await person.query('{ inbox { nodes { kind title } } }')).inbox.nodes;

it.each([
  ['THIS', ['Sync 01T14', 'New 09T15', 'Sync 22T13']],
  ['FOLLOWING', ['Sync 01T14', 'New 09T15', 'New 23T14']],
  ['ALL', ['New 02T15', 'New 09T15', 'New 23T14']],
])('edits %s, and a cancelled occurrence stays cancelled', async (scope, wanted) => {
  const { id } = await weekly();
  await owner.mutate('deleteEvent', { id, occurrence: '2027-03-15T09:00:00' }, '');
  await owner.mutate('updateEvent', {
    id,
    scope,
    occurrence: '2027-03-08T09:00:00',
    title: 'New',
    start: '2027-03-09T10:00',
  });
  expect(await march()).toEqual(wanted);
});

it('undoes the split of a series, and brings back a trashed calendar', async () => {
  const { id, calendar } = await weekly();
  const before = await march();
  const key = randomUUID();
  const edit = { id, occurrence: '2027-03-15', scope: 'FOLLOWING', start: '2027-03-16T10:00' };
  await owner.fetch('/graphql', {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'edit-id': key },
    body: JSON.stringify({
      query: 'mutation ($edit: UpdateEventInput!) { updateEvent(input: $edit) { id } }',
      variables: { edit },
    }),
  });
  expect(await march()).toContain('Sync 16T14');
  await owner.query('mutation ($key: ID!) { undoEdit(id: $key) { revertedCount } }', { key });
  expect(await march()).toEqual(before);
  await owner.query('mutation ($id: ID!) { deleteItems(ids: [$id]) { id } }', calendar);
  expect(await march()).toEqual([]);
  await owner.query('mutation ($id: ID!) { restoreItems(ids: [$id]) { id } }', calendar);
  expect(await march()).toEqual(before);
});

it('takes back the move of a series with its rule and exceptions, or not at all', async () => {
  const { id } = await weekly();
  await owner.mutate('deleteEvent', { id, occurrence: '2027-03-15' }, '');
  const moved = await asEdit(owner, (as) =>
    as.mutate('updateEvent', { id, title: 'New', start: '2027-03-02T09:00' }),
  );
  await owner.mutate('updateEvent', { id, end: '2027-03-02T11:00' });
  await turn(owner, 'undoEdit', moved);
  expect(await march()).toEqual(['Sync 02T14', 'Sync 09T14', 'Sync 23T13']);
});

it('does not undo an event into a calendar that has gone', async () => {
  const { id, calendar } = await create(owner, {});
  const { id: calendarId } = await owner.mutate('createCalendar', { name: 'Other' });
  const moved = await asEdit(owner, (as) => as.mutate('updateEvent', { id, calendarId }));
  for (const name of ['deleteItems', 'purgeItems']) {
    await onItems(owner, name, calendar.id);
    expect((await turn(owner, 'undoEdit', moved)).conflicts).toMatchObject([
      { keptBecause: 'REFUSED' },
    ]);
    expect(await march()).toEqual(['Sync 01T14']);
  }
});

it('ends a series, changes its rule, and deletes it', async () => {
  const { id } = await weekly();
  await owner.mutate('deleteEvent', { id, occurrence: '2027-03-15', scope: 'FOLLOWING' }, '');
  expect(await march()).toEqual(['Sync 01T14', 'Sync 08T14']);
  await owner.mutate('updateEvent', { id, rule: 'FREQ=WEEKLY;BYDAY=FR;UNTIL=20270312' });
  expect(await march()).toEqual(['Sync 05T14', 'Sync 12T14']);
  await owner.mutate('deleteEvent', { id }, '');
  expect(await march()).toEqual([]);
});

it.each([
  [{ end: '2027-03-01T08:00' }, 'cannot end before'],
  [{ start: '2027-02-30' }, 'start: Expected a day'],
  [{ rule: 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30' }, 'matches no day'],
  [{ rule: 'FREQ=DAILY;INTERVAL=0' }, 'INTERVAL=0'],
  [{ timeZone: 'Mars/Olympus' }, 'Expected a zone'],
])('refuses %j', async (input, cause) => {
  await expect(create(owner, input)).rejects.toMatchObject({
    code: 'INVALID',
    message: expect.stringContaining(cause),
  });
});

it.each(['America/Los_Angeles', 'Asia/Shanghai', 'Pacific/Auckland'])(
  'keeps 1 March on 1 March in %s',
  async (zone) => {
    await create(owner, { start: '2027-03-01', attendeeIds: [member.id] });
    await setZone(member, zone);
    const on = async (day) =>
      (await callTool(member, 'calendar_read', { from: day, to: day })).events;
    expect(await on('2027-03-01')).toMatchObject([
      { start: '2027-03-01', end: '2027-03-01', weekday: 'Mon' },
    ]);
    expect([...(await on('2027-02-28')), ...(await on('2027-03-02'))]).toEqual([]);
  },
);

it('shows a private event only to its attendees, who can reply but not edit', async () => {
  const { id, calendar } = await create(owner, {});
  expect(await march(member)).toEqual([]);
  await expectCode(member.mutate('updateEvent', { id, title: 'Mine' }), 'NOT_FOUND');
  expect((await member.fetch(`/calendars/${calendar.id}.ics`)).status).toBe(404);
  const inGroup = { actor: { audience: { kind: 'people', userIds: [member.id] } } };
  const heard = async () =>
    (await owner.call(readCalendar, { from: '2027-03-01' }, inGroup)).events;
  expect(await heard()).toEqual([]);

  await owner.mutate('updateEvent', { id, attendeeIds: [member.id] });
  expect(await heard()).toHaveLength(1);
  expect(await inbox(member)).toEqual([{ kind: 'INVITATION', title: 'Sync' }]);
  await expectCode(member.mutate('updateEvent', { id, title: 'Mine' }), 'FORBIDDEN');
  const replied = await member.mutate(
    'replyToEvent',
    { id, reply: 'ACCEPTED' },
    'calendar { id } attendees { reply }',
  );
  expect(replied).toEqual({ calendar: null, attendees: [{ reply: 'ACCEPTED' }] });
});

it("lets members edit a team's calendar, viewers read it, and other teams do neither", async () => {
  const [viewer, stranger] = [await stack.invite(owner, 'VIEWER'), await stack.newTeam()];
  const calendar = await owner.mutate('createCalendar', { name: 'Team', visibility: 'TEAM' });
  const { id } = await create(member, { calendarId: calendar.id });
  expect(await march(viewer)).toEqual(['Sync 01T09']);
  expect(await march(stranger)).toEqual([]);
  await expectCode(viewer.mutate('deleteEvent', { id }, ''), 'FORBIDDEN');
  await expectCode(create(stranger, { calendarId: calendar.id }), 'NOT_FOUND');
  await expectCode(create(owner, { attendeeIds: [stranger.id] }), 'NOT_FOUND');
  await expectCode(member.mutate('updateCalendar', { id: calendar.id, name: 'Mine' }), 'FORBIDDEN');
});

it('finds free time from busy times alone', async () => {
  await create(member, {
    title: 'Interview',
    start: '2027-03-01T15:00Z',
    end: '2027-03-01T17:10Z',
  });
  await create(member, { start: '2027-03-01T18:00Z', busy: false });
  await create(owner, { start: '2027-03-01T16:00' });
  const input = { userIds: [member.id], minutes: 90, from: '2027-02-27', to: '2027-03-01' };
  expect(await callTool(owner, 'calendar_find_slot', input)).toEqual({
    timeZone: 'America/New_York',
    free: [{ start: '2027-03-01T12:15', end: '2027-03-01T16:00' }],
  });
});

it("saves a batch in the person's zone, whole or not at all", async () => {
  const lunch = { title: 'Lunch', start: '2027-03-02T12:00' };
  await expectCode(
    callTool(owner, 'event_save', { events: [lunch, { title: 'No start' }] }),
    'INVALID',
  );
  const { events } = await callTool(owner, 'event_save', { events: [lunch] });
  expect(events).toMatchObject([{ ...lunch, end: '2027-03-02T13:00', weekday: 'Tue' }]);
  expect(await march()).toEqual(['Lunch 02T17']);
});

it('imports a file by tool', async () => {
  const fileId = await uploadFile(
    owner,
    'fair.ics',
    ics(vevent('1', 'SUMMARY:Fair', 'DTSTART:20270302T100000')),
  );
  expect(await callTool(owner, 'file_import', { fileId })).toMatchObject({ status: 'DONE' });
  expect(await march()).toEqual(['Fair 02T15']);
});

it('imports a calendar for the team, but not for a group', async () => {
  const { id: placeId } = await owner.mutate('createProject', { name: 'Open' });
  const body = ics(vevent('1', 'SUMMARY:Fair', 'DTSTART:20270302T100000'));
  const fileId = await uploadFile(owner, 'fair.ics', body);
  await callTool(owner, 'file_update', { changes: [{ id: fileId, placeId }] });
  const importFor = async (audience) =>
    endOfImport(owner, (await owner.call(startImport, { fileId }, { actor: { audience } })).id);
  const refused = await importFor({ kind: 'people', userIds: [member.id] });
  expect(refused).toMatchObject({ problem: expect.stringContaining('private'), createdIds: [] });
  expect(await importFor({ kind: 'team' })).toMatchObject({ status: 'DONE' });
  expect(await march(member)).toEqual(['Fair 02T15']);
});

it("erases an import's report with its calendar", async () => {
  const body = ics(vevent('1', 'SUMMARY:Fair', 'DTSTART:20270302T100000'));
  const { id, createdIds } = await importFile(owner, 'fair.ics', body);
  await onItems(owner, 'deleteItems', ...createdIds);
  await onItems(owner, 'purgeItems', ...createdIds);
  await expectCode(readImport(owner, id), 'NOT_FOUND');
});

it('sends reminders past a series with millions of occurrences under way', async () => {
  const start = new Date(Date.now() + 600_000).toISOString();
  const { id } = await create(owner, { start: '2020-01-01T00:00', timeZone: 'UTC' });
  await stack.sql(
    `UPDATE workspace.events SET rule = 'FREQ=SECONDLY', duration = '{"days":0,"seconds":9000000}',
       reach_to = NULL, reminder_minutes = 5, remind_at = now() - interval '1 minute' WHERE id = $1`,
    [id],
  );
  await create(owner, { title: 'Soon', start, reminderMinutes: 30 });
  await eventually(async () =>
    expect(await inbox(owner)).toContainEqual({ kind: 'REMINDER', title: 'Soon' }),
  );
});

it('reminds once with two replicas, and waits for the next occurrence', async () => {
  const start = new Date(Date.now() + 600_000).toISOString();
  const { id } = await create(owner, {
    start,
    timeZone: 'UTC',
    rule: 'FREQ=DAILY',
    reminderMinutes: 30,
  });
  const settled = () =>
    eventually(async () => {
      const sql = `SELECT FROM workspace.events WHERE id = $1 AND remind_at > now() + '23 hours'`;
      expect(await stack.sql(sql, [id])).toHaveLength(1);
    });
  await settled();
  await owner.mutate('updateEvent', { id, location: 'Room 2' });
  await settled();
  expect(await inbox(owner)).toEqual([{ kind: 'REMINDER', title: 'Sync' }]);
});

it('serves a subscription link until it is replaced or revoked', async () => {
  const { calendar } = await create(owner, { attendeeIds: [member.id] });
  const feed = async (name, fields) =>
    (
      await owner.query(
        `mutation ($id: ID!) { it: ${name}(calendarId: $id) { ${fields} } }`,
        calendar,
      )
    ).it;
  const first = await feed('createCalendarFeed', 'path');
  const read = ({ path }) => stack.anonymous().fetch(path);
  expect(await (await read(first)).text()).toContain('DTSTART:20270301T140000Z\r\n');
  const second = await feed('createCalendarFeed', 'path');
  expect([(await read(first)).status, (await read(second)).status]).toEqual([404, 200]);
  expect(await feed('revokeCalendarFeed', 'hasFeed')).toEqual({ hasFeed: false });
  expect((await read(second)).status).toBe(404);
});

import { deleteCalendar, previewCalendarDeletion, revertChanges } from '#libs/contracts';
import { addCards, callTool, newProject } from '../boards/board.ts';
import { agenda, ics, vevent } from '../calendar/calendar.ts';
import { uploadFile } from '../imports/importing.ts';
import { startRunStack } from '../runs/studio.ts';
import { onItems, toolUser } from './undo.ts';

let stack;
let owner;
let run;

beforeAll(async () => {
  stack = await startRunStack({}, { withLoop: false });
});
beforeEach(async () => {
  owner = await stack.newTeam();
  run = toolUser(stack, owner);
});
afterAll(() => stack.stop());

const create = (input = {}) =>
  owner.mutate(
    'createEvent',
    { title: 'Sync', start: '2027-03-01T09:00', ...input },
    'id calendar { id }',
  );
const march = async () =>
  (await agenda(owner, '2027-03-01', '2027-04-01')).occurrences.map(
    ({ title, startsAt }) => `${title} ${startsAt.slice(8, 10)}`,
  );

describe('a series cut in two', () => {
  let head;
  let tail;
  beforeEach(async () => {
    head = (await create({ rule: 'FREQ=WEEKLY;COUNT=4' })).id;
    const edit = { id: head, occurrence: '2027-03-15', scope: 'FOLLOWING', title: 'Later' };
    tail = (await run.use('event_save', { events: [edit] })).events[0].id;
  });
  const edit = (id, fields) => owner.mutate('updateEvent', { id, scope: 'ALL', ...fields });

  it.each([
    ['the new half is edited', () => edit(tail, { location: 'Room 2' })],
    ['the new half is deleted', () => onItems(owner, 'deleteItems', tail)],
    [
      'the new half is linked',
      () => toolUser(stack, owner, { run: false }).use('item_link', { id: tail, toIds: [head] }),
    ],
    ['the old half has a new rule', () => edit(head, { rule: 'FREQ=DAILY;COUNT=2' })],
    ['the old half is deleted', () => onItems(owner, 'deleteItems', head)],
  ])('stays so if %s', async (_, change) => {
    await change();
    const left = await march();
    expect(await run.undo()).toMatchObject({ revertedCount: 0, conflictCount: 2 });
    expect(await march()).toEqual(left);
  });

  it('joins past an unrelated edit, and is not cut again once its rule has changed', async () => {
    await edit(head, { title: 'Talk' });
    expect((await run.undo()).conflicts).toEqual([]);
    expect(await march()).toEqual(['Talk 01', 'Talk 08', 'Talk 15', 'Talk 22']);
    await edit(head, { rule: 'FREQ=WEEKLY;COUNT=3' });
    expect(await run.redo()).toMatchObject({ revertedCount: 0, conflictCount: 2 });
    expect(await march()).toEqual(['Talk 01', 'Talk 08', 'Talk 15']);
  });
});

it('lists a new calendar once, and each event that a newer export changes', async () => {
  const load = async (user, ...titles) => {
    const events = titles.map((title, at) =>
      vevent(`t${at}`, `SUMMARY:${title}`, `DTSTART:2027030${at + 1}T090000Z`),
    );
    const fileId = await uploadFile(
      owner,
      `${titles[0]}.ics`,
      ics('X-WR-CALNAME:Trips', ...events),
    );
    await user.use('file_import', { fileId });
  };
  const undone = async (user) => (await user.undo()).reverted.map(({ label }) => label).toSorted();
  const again = toolUser(stack, owner);
  await load(run, 'Oslo', 'Rome');
  await load(again, 'Bergen', 'Rome', 'Bern');
  expect(await undone(again)).toEqual(['Bergen', 'Bern']);
  expect(await march()).toEqual(['Oslo 01', 'Rome 02']);
  expect(await undone(run)).toEqual(['Trips']);
});

it('lets an agent delete a calendar only with approval', async () => {
  const { calendar } = await create();
  await expect(run.use('item_delete', { ids: [calendar.id] })).rejects.toThrow('calendar_delete');
  expect((await run.attempt('calendar_delete', calendar)).status).not.toBe('done');
  expect((await owner.call(previewCalendarDeletion, calendar)).description).toContain('1 event ');
  expect(await march()).toEqual(['Sync 01']);
  await owner.call(deleteCalendar, calendar);
  expect(await march()).toEqual([]);
});

it("undoes an attendee's own reply, and nothing else, in another's calendar", async () => {
  const guest = await stack.invite(owner);
  const { id } = await create({ attendeeIds: [guest.id] });
  const reply = toolUser(stack, guest, { run: false });
  await reply.use('event_save', { events: [{ id, reply: 'DECLINED' }] });
  expect(await reply.undo()).toMatchObject({ revertedCount: 1, conflicts: [] });
  await run.use('event_save', { events: [{ id, title: 'Talk' }] });
  const undone = await guest.call(revertChanges, { id: run.id, of: 'RUN' });
  expect(undone.conflicts).toMatchObject([{ keptBecause: 'NOT_ALLOWED' }]);
});

it("never puts a card's start day after its due day", async () => {
  const [{ id }] = await addCards(owner, (await newProject(owner)).id, ['a']);
  await callTool(owner, 'card_update', { id, startOn: '2027-03-10', dueOn: '2027-03-20' });
  await run.use('card_update', { id, startOn: '2027-03-01' });
  await callTool(owner, 'card_update', { id, dueOn: '2027-03-05' });
  expect((await run.undo()).conflicts).toMatchObject([{ keptBecause: 'REFUSED' }]);
});

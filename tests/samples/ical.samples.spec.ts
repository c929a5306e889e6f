import { globSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { startStack } from '#libs/testing';
import { service as gateway } from '../../gateway/src/index.ts';
import { service as workspace } from '../../services/workspace/src/index.ts';
import { occurrences, starts } from '../calendar/calendar.ts';
import { importFile } from '../imports/importing.ts';
import { samplePath } from './folder.ts';

const read = (path) => readFileSync(samplePath('ical', path));
const expected = JSON.parse(read('expected.json').toString());
const files = globSync('*/*.ics', { cwd: samplePath('ical') }).toSorted();

let stack;
let owner;
let other;
beforeAll(async () => {
  stack = await startStack([workspace, gateway]);
  [owner, other] = [await stack.newTeam(), await stack.newTeam()];
});
afterAll(() => stack.stop());

it.each(Object.keys(expected))(
  'gives the starts of %s, once however often it is imported',
  async (path) => {
    const first = await importFile(owner, 'calendar.ics', read(path));
    expect(first).toMatchObject({ status: 'DONE', skipped: [] });
    expect((await importFile(owner, 'again.ics', read(path))).createdIds).toEqual(first.createdIds);
    const { before, starts: wanted } = expected[path];
    expect(await starts(owner, first.createdIds[0], '1900-01-01', before)).toEqual(wanted);
  },
);

it.each(files)('imports or reports each event of %s, and exports them unchanged', async (path) => {
  const { status, createdIds, skipped } = await importFile(owner, basename(path), read(path));
  expect(status).toBe('DONE');
  const shown = async (person, id) =>
    (await occurrences(person, id))
      .map(({ eventId: _id, key: _key, ...rest }) => JSON.stringify(rest))
      .toSorted();
  const here = await shown(owner, createdIds[0]);
  const titles = [
    ...read(path)
      .toString()
      .matchAll(/^BEGIN:VEVENT[^]*?^SUMMARY.*?: *([\w ]*\w)/gm),
  ];
  const missing = titles.filter(
    ([, title]) => ![...here, ...skipped].some((text) => text.includes(title)),
  );
  // An older version of a changed occurrence is rightly in neither.
  expect(
    missing.map(([, title]) => title).filter((title) => !/^(Older|First override)/.test(title)),
  ).toEqual([]);

  const exported = await (await owner.fetch(`/calendars/${createdIds[0]}.ics`)).text();
  const copy = await importFile(other, 'copy.ics', exported.replace(/^X-WR-CALNAME.*\r\n/m, ''));
  expect(await shown(other, copy.createdIds[0])).toEqual(here);
});

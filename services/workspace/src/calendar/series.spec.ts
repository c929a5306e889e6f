import * as fc from 'fast-check';
import ICAL from 'ical.js';
import { instancesOf } from './occurrences.ts';
import { moveSeries, splitSeries } from './series-edits.ts';
import { lastStartOf } from './series.ts';
import { Budget } from './time/expand.ts';
import { DAY, wallOf, wallText } from './time/wall.ts';
import { utc } from './time/zones.ts';

const seriesOf = (start, rule, timeZone = 'UTC') => ({
  start,
  rule,
  timeZone,
  duration: { days: 0, seconds: 0 },
  zoneRules: null,
  extras: [],
  exceptions: {},
});

function startsOf(series, from = '1990-01-01', to = '2100-01-01') {
  const view = { from: wallOf(from), to: wallOf(to), zone: utc, budget: new Budget() };
  return Array.from(instancesOf({ ...series, lastStart: lastStartOf(series) }, view), (each) =>
    wallText(each.from),
  );
}

it.each([
  ['1997-05-12', 'YEARLY;BYWEEKNO=20;BYDAY=MO', '1998-05-11 1999-05-17'],
  ['1997-05-19', 'YEARLY;BYDAY=20MO', '1998-05-18 1999-05-17'],
  ['1997-09-29', 'MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2', '1997-10-30 1997-11-27'],
  ['1997-08-05', 'WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=MO', '1997-08-10 1997-08-19'],
  ['1997-08-05', 'WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=SU', '1997-08-17 1997-08-19'],
  ['1997-01-01', 'YEARLY;BYYEARDAY=1,100,-1', '1997-04-10 1997-12-31'],
  ['2027-01-31', 'MONTHLY', '2027-03-31 2027-05-31'],
  ['2024-02-29', 'YEARLY', '2028-02-29 2032-02-29'],
])('repeats from %s by %s', (first, rule, next) => {
  const days = startsOf(seriesOf(`${first}T09:00:00`, `FREQ=${rule};COUNT=3`));
  expect(days.map((start) => start.slice(0, 10)).join(' ')).toBe(`${first} ${next}`);
});

it.each([
  ['2027-03-13T02:30:00', 'DAILY', '13T07:30 14T07:30 15T06:30'],
  ['2027-11-06T01:30:00', 'DAILY', '06T05:30 07T05:30 08T06:30'],
  ['2027-03-14T01:30:00', 'HOURLY', '14T06:30 14T07:30'],
])('crosses a clock change from %s, %s', (start, freq, wanted) => {
  const found = startsOf(seriesOf(start, `FREQ=${freq};COUNT=3`, 'America/New_York'));
  expect(found.map((each) => each.slice(8, 16)).join(' ')).toBe(wanted);
});

const rules = fc
  .tuple(
    fc.constantFrom(
      'HOURLY',
      'DAILY',
      'WEEKLY',
      'WEEKLY;BYDAY=MO,TH,SU',
      'MONTHLY',
      'MONTHLY;BYDAY=1MO',
      'YEARLY',
    ),
    fc.integer({ min: 1, max: 4 }),
    fc.integer({ min: 2, max: 12 }),
  )
  .map(([freq, interval, count]) => `FREQ=${freq};INTERVAL=${interval};COUNT=${count}`);
const FIRST = '2027-03-01T09:00:00';
const SEEDED = { seed: 5545 };

it('agrees with ical.js, from whichever start the range begins', async () => {
  await fc.assert(
    fc.property(rules, fc.nat(), (rule, pick) => {
      const iterator = ICAL.Recur.fromString(rule).iterator(ICAL.Time.fromDateTimeString(FIRST));
      const wanted = [];
      for (let next = iterator.next(); next; next = iterator.next()) wanted.push(next.toString());
      const rest = wanted.slice(pick % wanted.length);
      expect(startsOf(seriesOf(FIRST, rule), rest[0])).toEqual(rest);
    }),
    SEEDED,
  );
});

it('neither loses nor gains an occurrence when a series is split or moved', async () => {
  await fc.assert(
    fc.property(rules, fc.nat(), fc.integer({ min: 0, max: 6 }), (rule, pick, days) => {
      const series = seriesOf(FIRST, rule);
      const all = startsOf(series);
      const key = all[pick % all.length];
      const { head, tail } = splitSeries(series, key);
      expect([...(head ? startsOf(head) : []), ...startsOf(tail)]).toEqual(all);
      const start = wallText(wallOf(key) + days * DAY);
      const { duration, timeZone } = series;
      const moved = startsOf(
        moveSeries(series, key, { start, duration, timeZone, zoneRules: null }),
      );
      expect([moved.length, moved.indexOf(start)]).toEqual([all.length, all.indexOf(key)]);
    }),
    SEEDED,
  );
});

import * as fc from 'fast-check';
import { editTiming, nextTimes } from './timing.ts';

const NOW = Date.parse('2027-03-01T00:00:00Z');
const untimed = { at: null, everyMinutes: null, cron: null, timeZone: 'America/New_York' };
const edit = (given) => editTiming(untimed, given, NOW);
const times = (given, after, count) =>
  nextTimes(edit(given), Date.parse(after), count).map((time) => time.slice(5, 16));

describe('when the clocks change', () => {
  it.each(['*/15 * * * *', '*/15 0-5 * * *'])('leaves no gap in %s', (cron) => {
    for (const after of ['2027-11-07T04:00Z', '2027-03-14T05:00Z']) {
      const all = [after, ...nextTimes(edit({ cron }), Date.parse(after), 16)].map(Date.parse);
      expect(all.slice(1).map((time, index) => time - all[index])).toEqual(Array(16).fill(900_000));
    }
  });

  it('fires a daily time once on the day that has it twice, whenever it is asked', () => {
    const daily = { cron: '30 1 * * *' };
    expect(times(daily, '2027-11-06T12:00Z', 2)).toEqual(['11-07T05:30', '11-08T06:30']);
    expect(times(daily, '2027-11-07T06:10Z', 1)).toEqual(['11-08T06:30']);
    expect(times({ cron: '30 1,13 * * *' }, '2027-11-07T00:00Z', 2)).toEqual([
      '11-07T05:30',
      '11-07T18:30',
    ]);
  });

  it('fires a daily time once on the day that lacks it', () => {
    expect(times({ cron: '30 2 * * *' }, '2027-03-13T12:00Z', 2)).toEqual([
      '03-14T07:00',
      '03-15T06:30',
    ]);
  });
});

it('reads a time in the zone, unless it has an offset', () => {
  expect(edit({ at: '2027-03-02T09:00' }).at).toBe('2027-03-02T14:00:00.000Z');
  expect(edit({ at: '2027-03-02T09:00+08:00' }).at).toBe('2027-03-02T01:00:00.000Z');
});

it('keeps an interval on its grid, however late it is asked', async () => {
  const minutes = fc.integer({ min: 5, max: 10_000 });
  const property = fc.property(
    minutes,
    fc.integer({ min: 0, max: 1e12 }),
    (everyMinutes, lateMs) => {
      const stepMs = everyMinutes * 60_000;
      const [next] = nextTimes(edit({ everyMinutes }), NOW + lateMs, 1).map(Date.parse);
      expect(next).toBe(NOW + (Math.floor(lateMs / stepMs) + 1) * stepMs);
    },
  );
  await fc.assert(property, { seed: 4 });
});

it.each([
  [{}, 'Say when'],
  [{ at: 'tomorrow' }, 'at: Expected'],
  [{ at: '2027-02-30T09:00' }, 'at: Expected'],
  [{ at: '+100000-01-01T00:00' }, 'at: Expected'],
  [{ at: '2027-02-28T09:00' }, 'already 2027-02-28 19:00:00 in America/New_York'],
  [{ cron: '0 9 * * *', everyMinutes: 60 }, 'without'],
  [{ cron: '* * * * *' }, '5 minutes apart'],
  [{ cron: '58,1 23,0 * * *' }, '5 minutes apart'],
  [{ cron: '0 0 9 * * *' }, 'cron: Expected'],
  [{ cron: '2030-01-01T00:00:00' }, 'cron: Expected'],
  [{ cron: '0 0 30 2 *' }, 'no day that exists'],
])('refuses %j', (given, cause) => {
  expect(() => edit(given)).toThrow(cause);
});

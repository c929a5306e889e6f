import type { Range } from './time/expand.ts';
import { DAY, HOUR, midnightOf, MINUTE, weekdayOf } from './time/wall.ts';
import { instantIn, wallIn, type Zone } from './time/zones.ts';

const GRID = 15 * MINUTE;

export type Wanted = Range & {
  zone: Zone;
  minutes: number;
  fromHour: number;
  toHour: number;
  weekends: boolean;
};

/** The stretches of the wanted hours that are long enough and not busy. Each starts on a quarter hour. */
export function* freeStretches(busy: Range[], wanted: Wanted): Generator<Range> {
  const { zone } = wanted;
  const taken = busy.filter(({ from, to }) => to > from).toSorted((a, b) => a.from - b.from);
  const last = wallIn(zone, wanted.to);
  for (let day = midnightOf(wallIn(zone, wanted.from)); day < last; day += DAY) {
    if (!wanted.weekends && weekdayOf(day) >= 5) continue;
    const close = Math.min(wanted.to, instantIn(zone, day + wanted.toHour * HOUR));
    let free = Math.max(wanted.from, instantIn(zone, day + wanted.fromHour * HOUR));
    const today = taken.filter(({ from, to }) => to > free && from < close);
    for (const block of [...today, { from: close, to: close }]) {
      const from = Math.ceil(free / GRID) * GRID;
      if (block.from - from >= wanted.minutes * MINUTE) yield { from, to: block.from };
      free = Math.max(free, block.to);
    }
  }
}

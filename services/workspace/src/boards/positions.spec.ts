import * as fc from 'fast-check';
import { placeAt } from './positions.ts';

/** Inserts an item, and gives how many others had to shift. */
function insert(items, index) {
  const {
    positions: [position],
    shifted,
  } = placeAt(items, index);
  for (const { item, patch } of shifted) Object.assign(item, patch);
  items.splice(index, 0, { position });
  return shifted.length;
}

it('puts an item strictly between its neighbours, among ties too', async () => {
  const tied = fc.array(fc.constantFrom('Zz', 'a0', 'a0V', 'a1', 'a1zzzzzzzzzzzzzz', 'a2'));
  await fc.assert(
    fc.property(tied, fc.array(fc.nat(), { maxLength: 40 }), (keys, spots) => {
      const items = keys.toSorted().map((position) => ({ position }));
      for (const spot of spots) {
        const index = spot % (items.length + 1);
        insert(items, index);
        const positions = items.map((item) => item.position);
        expect(positions).toEqual(positions.toSorted());
        expect(positions.filter((each) => each === positions[index])).toHaveLength(1);
      }
    }),
    { seed: 1 },
  );
});

it.each([
  ['at the top', () => 0],
  ['below the first', (count) => Math.min(count, 1)],
  ['in the middle', (count) => count >> 1],
  ['above the last', (count) => Math.max(count - 1, 0)],
])('keeps keys short, and shifts few, over 5,000 inserts %s', (_, spot) => {
  const items = [];
  let shifts = 0;
  while (items.length < 5000) shifts += insert(items, spot(items.length));
  expect(Math.max(...items.map((item) => item.position.length))).toBeLessThanOrEqual(16);
  expect(shifts / items.length).toBeLessThan(10);
});

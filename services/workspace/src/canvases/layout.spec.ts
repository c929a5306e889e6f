import * as fc from 'fast-check';
import { groupsOf, overlaps } from './geometry.ts';
import { place } from './placing.ts';

const index = fc.nat(99);
const drawn = fc.record({
  isGroup: fc.boolean(),
  in: fc.option(index, { freq: 2 }),
  width: fc.integer({ min: 20, max: 400 }),
  height: fc.integer({ min: 20, max: 400 }),
});

it('places any graph in its groups, with no overlaps, clear of what is there', async () => {
  const graphs = [
    fc.array(drawn, { minLength: 1, maxLength: 20 }),
    fc.array(fc.tuple(index, index)),
  ];
  const property = fc.property(...graphs, async (nodes, pairs) => {
    const old = { id: 'old', type: 'TEXT', x: 50, y: 50, width: 500, height: 300 };
    const fresh = nodes.map(({ isGroup, width, height }, at) => ({
      ...old,
      id: `n${at}`,
      type: isGroup ? 'GROUP' : 'TEXT',
      width,
      height,
    }));
    const joins = new Map(
      nodes.flatMap((node, at) =>
        node.in !== null && nodes[node.in % at]?.isGroup ? [[`n${at}`, `n${node.in % at}`]] : [],
      ),
    );
    const all = [old, ...fresh];
    const idAt = (at) => all[at % all.length].id;
    const ties = pairs.map(([from, to]) => ({ fromId: idAt(from), toId: idAt(to), label: 'then' }));
    const unplaced = new Set(fresh.map(({ id }) => id));

    const placed = await place(all, ties, { unplaced, joins, chosen: new Set() });

    expect(new Set(placed.map(({ id }) => id))).toEqual(unplaced);
    expect(Object.fromEntries(groupsOf(placed))).toEqual(Object.fromEntries(joins));
    for (const level of Map.groupBy([old, ...placed], ({ id }) => joins.get(id)).values()) {
      expect(level.filter((a) => level.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

it('gives a long chain a grid', async () => {
  const size = { type: 'TEXT', x: 0, y: 0, width: 200, height: 100 };
  const all = Array.from({ length: 2000 }, (_, at) => ({ ...size, id: `${at}` }));
  const ties = all.slice(1).map(({ id }, at) => ({ fromId: `${at}`, toId: id, label: '' }));
  const chosen = new Set(all.map(({ id }) => id));
  const placed = await place(all, ties, { chosen, unplaced: new Set(), joins: new Map() });
  expect(new Set(placed.map(({ x, y }) => `${x} ${y}`)).size).toBe(2000);
});

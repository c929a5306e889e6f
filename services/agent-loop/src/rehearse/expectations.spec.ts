import * as fc from 'fast-check';
import { changeChecks } from './expectations.ts';

const input = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.integer({ min: 0, max: 1 }));
const change = fc.record({ tool: fc.constantFrom('x', 'y'), input });

it('meets looser expectations of the proposed changes in any order', async () => {
  const cases = fc.array(fc.tuple(change, fc.subarray(['a', 'b', 'c']), fc.nat()), {
    maxLength: 8,
  });
  const property = fc.property(cases, (made) => {
    const expected = made
      .toSorted((one, other) => one[2] - other[2])
      .map(([{ tool, input: given }, kept]) => ({
        tool,
        input: Object.fromEntries(Object.entries(given).filter(([name]) => kept.includes(name))),
      }));
    const proposed = made.map(([each]) => each);
    const failed = (changes) => changeChecks(expected, changes).filter(({ passed }) => !passed);

    expect(failed(proposed)).toEqual([]);
    expect(failed([...proposed, { tool: 'x', input: {} }])).toMatchObject([
      { kind: 'EXTRA_CHANGE' },
    ]);
    expect(failed(proposed.slice(1))).toHaveLength(Math.min(proposed.length, 1));
  });
  await fc.assert(property, { seed: 8, numRuns: 200 });
});

import * as fc from 'fast-check';
import { buildSegment } from './build.ts';
import { chooseMerge, mergeSegments } from './merge.ts';

const word = fc.oneof(
  fc.constantFrom('tide', 'tides', 'the', '合同', '𠮷野'),
  fc.stringMatching(/^[a-f]{1,6}$/),
);
const draft = fc.record({
  words: fc.array(word, { maxLength: 300, size: 'max' }),
  reader: fc.constantFrom(null, 'a', 'b'),
  isDead: fc.boolean(),
});

it('merges segments into the one that their living passages would have made', async () => {
  const property = fc.property(fc.array(fc.array(draft), { maxLength: 4 }), async (groups) => {
    let number = 0;
    const all = groups.map((group) =>
      group.map(({ words, reader, isDead }) => ({
        number: (number += 3),
        place: { kind: 'NOTE', scopeId: null, readers: reader && [reader] },
        itemId: String(number),
        position: 0,
        at: new Date(number * 1e9),
        speaker: reader,
        title: '',
        text: words.join(' '),
        isDead,
      })),
    );
    const olds = await Promise.all(
      all.map(async (group) => ({
        ...(await buildSegment(group)),
        dead: new Set(group.filter(({ isDead }) => isDead).map((each) => each.number)),
      })),
    );
    const merged = await mergeSegments(olds);
    const direct = await buildSegment(all.flat().filter(({ isDead }) => !isDead));
    expect(merged.places).toEqual(direct.places);
    expect(merged.facts.bytes.equals(direct.facts.bytes)).toBe(true);
    expect(JSON.stringify(merged.blocks)).toBe(JSON.stringify(direct.blocks));
  });
  await fc.assert(property, { seed: 6, numRuns: 25 });
});

it('keeps segments few, and rewrites each passage only a few times', () => {
  const segments = [];
  let [most, written] = [0, 0];
  for (let added = 0; added < 20_000; added++) {
    segments.push({ count: 1, deadCount: 0, sizeBytes: 100 });
    for (let chosen; (chosen = chooseMerge(segments)).length > 0;) {
      const count = chosen.reduce((sum, each) => sum + each.count, 0);
      segments.splice(segments.indexOf(chosen[0]), chosen.length, {
        count,
        deadCount: 0,
        sizeBytes: 100 * count,
      });
      written += count;
    }
    most = Math.max(most, segments.length);
  }
  expect(most).toBeLessThan(30);
  expect(written / 20_000).toBeLessThan(10);
});

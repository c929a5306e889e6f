import * as fc from 'fast-check';
import { cutPoint } from './compaction.ts';

const text = fc.nat(400).map((words) => 'word '.repeat(words));
const turn = fc.oneof(
  text.map((said) => [{ role: 'user', text: said }]),
  fc
    .array(text, { maxLength: 4 })
    .map((results) => [
      { role: 'assistant', text: 'ok', calls: results.map(() => ({ name: 't', arguments: '{}' })) },
      ...results.map((result) => ({ role: 'tool', text: result })),
    ]),
);

it('never cuts between a call and its results, whatever the window', async () => {
  const history = fc.array(turn, { minLength: 1, maxLength: 12 }).map((turns) => turns.flat());
  const urgency = fc.constantFrom('early', 'overflow', 'everything');
  await fc.assert(
    fc.property(history, fc.integer({ min: 1, max: 20_000 }), urgency, (messages, window, how) => {
      const cut = cutPoint(messages, window, how);
      expect(cut).toBeGreaterThanOrEqual(0);
      expect(messages[cut]?.role).not.toBe('tool');
    }),
    { seed: 20270102, numRuns: 500 },
  );
});

it('keeps a long latest message whole, and leaves alone a history with little to gain', () => {
  const said = (words) => ({ role: 'user', text: 'word '.repeat(words) });
  expect(cutPoint([said(500), said(300)], 1000, 'early')).toBe(1);
  expect(cutPoint([said(5), said(300)], 1000, 'early')).toBe(0);
});

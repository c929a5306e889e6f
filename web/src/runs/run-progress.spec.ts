import * as fc from 'fast-check';
import { advance, noProgress } from './run-progress.ts';

const started = (round: number) => ({ __typename: 'RoundStarted', round });
const text = (round: number, piece: string) => ({ __typename: 'TextDelta', round, text: piece });
const tell = (...events: any[]) => events.reduce(advance, noProgress);

it('gives the same progress however the text is cut up', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string()), (pieces) => {
      const live = tell(started(1), ...pieces.map((piece) => text(1, piece)));
      expect(live).toEqual(tell(started(1), text(1, pieces.join(''))));
    }),
    { seed: 1 },
  );
});

it('drops only the text of a Round that starts again', () => {
  const progress = tell(
    started(1),
    text(1, 'kept'),
    started(2),
    text(2, 'lost'),
    started(2),
    text(2, 'new'),
  );
  expect(progress.rounds.map((round) => round.text)).toEqual(['kept', 'new']);
});
